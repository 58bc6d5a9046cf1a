if(TARGET peer::jolt)
    physcook_bench(vehicle jolt_fleet)
endif()
