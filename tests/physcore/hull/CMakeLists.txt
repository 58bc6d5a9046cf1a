physcook_test(hull_test physcore)
