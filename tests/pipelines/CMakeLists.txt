physcook_test(pipelines_test physcook_batch physcook_simulate physcook_testdata)

# Compiled alone, since its short names would meet those of testdata.
set(scene ${PROJECT_SOURCE_DIR}/tests/physcore/dynamics/scene.cpp)
target_sources(pipelines_test PRIVATE ${scene})
set_source_files_properties(${scene} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
