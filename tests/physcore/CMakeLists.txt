physcook_test(physcore_test physcore)
add_dependencies(thread_tests physcore_test)

add_test(NAME dynamics.SameHashWithoutAvx2InGlibc COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:physcore_test>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/dynamics/compare_hashes.cmake)
