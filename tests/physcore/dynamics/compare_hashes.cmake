# glibc picks its maths routines by processor. Runs PROGRAM with and without the AVX2 ones, and compares state hashes.

foreach(tunables "" "glibc.cpu.hwcaps=-AVX2,-FMA")
    set(ENV{GLIBC_TUNABLES} "${tunables}")
    execute_process(COMMAND ${PROGRAM} --gtest_filter=Determinism.OneHashWithAndWithoutAvx2
        OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    if(NOT output MATCHES "state hash ([0-9]+)")
        message(FATAL_ERROR "no state hash in:\n${output}")
    endif()
    list(APPEND hashes ${CMAKE_MATCH_1})
endforeach()

list(REMOVE_DUPLICATES hashes)
list(LENGTH hashes count)
if(NOT count EQUAL 1)
    message(FATAL_ERROR "the state hashes differ: ${hashes}")
endif()
