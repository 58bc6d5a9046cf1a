find_library(EMBREE_LIBRARY embree3)

if(TARGET peer::jolt)
    add_library(bench_mesh_cases STATIC EXCLUDE_FROM_ALL mesh_cases.cpp)
    physcook_configure(bench_mesh_cases)
    target_link_libraries(bench_mesh_cases PUBLIC bench_harness PRIVATE physcook_import physcook_geometry)

    physcook_bench(bvh_build bench_mesh_cases jolt_support)
    if(EMBREE_LIBRARY)
        physcook_bench(rays bench_mesh_cases jolt_support ${EMBREE_LIBRARY})
    endif()
endif()

physcook_bench(midphase)

find_package(Bullet QUIET)
if(BULLET_FOUND)
    physcook_bench(broad_phase ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_include_directories(bench_broad_phase SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()
