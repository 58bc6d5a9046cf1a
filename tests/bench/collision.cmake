if(TARGET peer::jolt)
    physcook_bench(sweeps jolt_support)
endif()
