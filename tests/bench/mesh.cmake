find_library(EMBREE_LIBRARY embree3)

if(TARGET peer::jolt)
    physcook_bench(bvh_build jolt_support)
    if(EMBREE_LIBRARY)
        physcook_bench(rays jolt_support ${EMBREE_LIBRARY})
    endif()
endif()
