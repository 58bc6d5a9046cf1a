# Defines physcook::physcore and physcook::cooked; physcook::physcook, if the tool was built; and physcook_add_assets().
include(CMakeFindDependencyMacro)
find_dependency(tl-expected)
include(${CMAKE_CURRENT_LIST_DIR}/physcook-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/physcook-assets.cmake)
