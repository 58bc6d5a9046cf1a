physcook_test(simd_test physcore)
