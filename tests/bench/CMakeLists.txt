# `./dev bench NAME` builds and runs bench_NAME, from NAME.cpp with dashes as underscores.
# Each group of benchmarks declares its programs in a .cmake file here.

add_library(bench_harness STATIC EXCLUDE_FROM_ALL harness.cpp)
physcook_configure(bench_harness)
target_link_libraries(bench_harness PUBLIC test_support fmt::fmt)

add_library(bench_large_levels STATIC EXCLUDE_FROM_ALL large_levels.cpp)
physcook_configure(bench_large_levels)
target_link_libraries(bench_large_levels PRIVATE physcook_testdata physcook_text)

add_executable(make_level EXCLUDE_FROM_ALL make_level.cpp)
physcook_configure(make_level)
target_link_libraries(make_level PRIVATE bench_large_levels)

# physcook_bench(NAME LIBRARY...)
function(physcook_bench name)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    physcook_configure(bench_${name})
    target_link_libraries(bench_${name} PRIVATE bench_harness ${ARGN})
endfunction()

file(GLOB groups CONFIGURE_DEPENDS *.cmake)
foreach(group IN LISTS groups)
    include(${group})
endforeach()
