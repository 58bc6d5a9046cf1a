find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

physcook_test(import_test physcook_import draco::draco meshoptimizer::meshoptimizer)
