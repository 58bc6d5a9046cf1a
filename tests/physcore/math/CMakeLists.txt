physcook_test(math_test physcore)
