find_package(meshoptimizer REQUIRED)

physcook_library(physcook_view .)
target_link_libraries(physcook_view
    PUBLIC physcook_geometry physcook_preview physcook_view_format
    PRIVATE meshoptimizer::meshoptimizer)
