#include "pipelines/geometry/solid/convexity.h"

#include "testdata/models/shapes.h"

#include <gtest/gtest.h>

namespace pipelines {
namespace {

TEST(Convexity, OnlyOneWatertightPartWithoutADentIsConvex) {
    const auto is_convex = [](const testdata::Mesh& mesh) {
        return is_plainly_convex(build_solid({mesh.vertices, mesh.triangles}).value());
    };
    const auto roofed = [](double ridge) { return testdata::extrude({{0, 0}, {2, 0}, {2, 1}, {1, ridge}, {0, 1}}, 1); };
    EXPECT_TRUE(is_convex(testdata::turned(roofed(1.001), {0.6, 0.8, 0}, 33)));
    EXPECT_TRUE(is_convex(testdata::cylinder(0.3, 1)));
    EXPECT_FALSE(is_convex(roofed(0.999)));
    EXPECT_FALSE(is_convex(testdata::merged({testdata::box({1, 1, 1}), testdata::box({1, 1, 1}, {2, 0, 0})})));
    EXPECT_FALSE(is_convex({{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 2}}}));
}

}  // namespace
}  // namespace pipelines
