physcook_test(dynamics_test physcore)
add_dependencies(thread_tests dynamics_test)

add_test(NAME dynamics.SameHashWithoutAvx2InGlibc
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:dynamics_test> -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_hashes.cmake)
