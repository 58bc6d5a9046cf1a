add_library(physcook_kinds STATIC kinds.cpp)
physcook_configure(physcook_kinds)
physcook_warnings(physcook_kinds)

# Each folder is a kind, and a library.
file(GLOB kind_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */kind.cpp)
foreach(file IN LISTS kind_files)
    cmake_path(GET file PARENT_PATH kind)
    physcook_library(physcook_${kind} ${kind})
    target_link_libraries(physcook_${kind} PUBLIC physcook_core)
    target_link_libraries(physcook_kinds PUBLIC physcook_${kind})
endforeach()

target_link_libraries(physcook_prop PRIVATE physcook_export)
target_link_libraries(physcook_destructible PRIVATE physcook_view_format)
target_link_libraries(physcook_cloth PRIVATE physcook_character)

# Their meshing and fitting are as slow unoptimised as the geometry is.
target_compile_options(physcook_scenery PRIVATE ${PHYSCOOK_HOT_CODE_FLAGS})
target_compile_options(physcook_cloth PRIVATE ${PHYSCOOK_HOT_CODE_FLAGS})
