# What the tests and benchmarks that run Jolt share.
if(TARGET peer::jolt)
    add_library(jolt_support STATIC EXCLUDE_FROM_ALL jolt.cpp)
    physcook_configure(jolt_support)
    target_link_libraries(jolt_support PUBLIC peer::jolt test_support)

    add_library(jolt_fleet STATIC EXCLUDE_FROM_ALL fleet.cpp)
    physcook_configure(jolt_fleet)
    target_link_libraries(jolt_fleet PUBLIC physcore PRIVATE jolt_support)
endif()
