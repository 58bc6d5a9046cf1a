physcook_test(mesh_test physcore)
add_dependencies(thread_tests mesh_test)
