# `./dev bench NAME` builds and runs bench_NAME, from NAME.cpp with dashes as underscores.
# Each group of benchmarks declares its programs in a .cmake file here.

add_library(bench_harness STATIC EXCLUDE_FROM_ALL harness.cpp)
physcook_configure(bench_harness)
target_link_libraries(bench_harness PUBLIC test_support fmt::fmt)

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
