physcook_test(breaking_test physcook_cook physcook_simulate physcook_text)
target_sources(breaking_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/physcore/dynamics/scene.cpp)
