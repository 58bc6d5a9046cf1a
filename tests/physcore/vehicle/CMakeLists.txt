physcook_test(vehicle_test physcore)
