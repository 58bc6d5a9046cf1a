find_package(Eigen3 REQUIRED NO_MODULE)
find_package(meshoptimizer REQUIRED)

physcook_library(physcook_geometry .)
target_link_libraries(physcook_geometry PUBLIC physcore PRIVATE Eigen3::Eigen fmt::fmt meshoptimizer::meshoptimizer)
target_compile_options(physcook_geometry PRIVATE ${PHYSCOOK_HOT_CODE_FLAGS})
# Eigen's own vector code would make results depend on the SIMD width.
target_compile_definitions(physcook_geometry PRIVATE EIGEN_MPL2_ONLY EIGEN_DONT_VECTORIZE)
