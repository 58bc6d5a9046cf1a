find_package(meshoptimizer REQUIRED)

physcook_library(physcook_view .)
target_compile_options(physcook_view PRIVATE ${PHYSCOOK_HOT_CODE_FLAGS})
target_link_libraries(physcook_view
    PUBLIC physcook_geometry physcook_preview physcook_view_format
    PRIVATE meshoptimizer::meshoptimizer)
