physcook_test(pipelines_test physcook_batch physcook_simulate physcook_testdata)
target_sources(pipelines_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/physcore/dynamics/scene.cpp)
