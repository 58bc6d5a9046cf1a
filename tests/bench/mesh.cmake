find_library(EMBREE_LIBRARY embree3)

if(TARGET peer::jolt)
    physcook_bench(bvh_build jolt_support)
    if(EMBREE_LIBRARY)
        physcook_bench(rays jolt_support ${EMBREE_LIBRARY})
    endif()
endif()

physcook_bench(midphase)

find_package(Bullet QUIET)
if(BULLET_FOUND)
    physcook_bench(broad_phase ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_include_directories(bench_broad_phase SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()
