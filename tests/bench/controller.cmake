if(TARGET peer::jolt)
    physcook_bench(controller jolt_support)
endif()
