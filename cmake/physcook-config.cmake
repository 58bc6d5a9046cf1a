# Defines physcook::physcore and physcook::cooked.
include(CMakeFindDependencyMacro)
find_dependency(tl-expected)
include(${CMAKE_CURRENT_LIST_DIR}/physcook-targets.cmake)
