physcook_test(cli_test physcook_batch physcook_fixes physcook_testdata pugixml::pugixml)
add_dependencies(cli_test physcook)
