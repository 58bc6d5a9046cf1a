find_package(Bullet QUIET)

if(TARGET peer::jolt AND BULLET_FOUND)
    # Jolt's compile flags stay in a library of their own.
    add_library(bench_jolt_engine STATIC EXCLUDE_FROM_ALL simulation/jolt_engine.cpp)
    physcook_configure(bench_jolt_engine)
    target_link_libraries(bench_jolt_engine PRIVATE jolt_support)

    add_library(bench_engines STATIC EXCLUDE_FROM_ALL
        simulation/bullet_engine.cpp simulation/physcore_engine.cpp simulation/race.cpp)
    physcook_configure(bench_engines)
    target_include_directories(bench_engines SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(bench_engines PRIVATE bench_harness bench_jolt_engine ${BULLET_LIBRARIES})

    physcook_bench(pyramid bench_engines)
    physcook_bench(pile bench_engines)
endif()
