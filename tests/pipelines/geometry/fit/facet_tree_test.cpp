#include "pipelines/geometry/fit/facet_tree.h"

#include "physcore/math/random.h"

#include <gtest/gtest.h>

namespace pipelines {
namespace {

/// Ordinary triangles, slivers, segments and points, in turn.
std::vector<Corners> scattered_facets(std::size_t count, physcore::Random& random) {
    std::vector<Corners> triangles;
    triangles.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        const DVec3 a = random.in_cube(1);
        const DVec3 b = index % 4 == 3 ? a : a + random.in_cube(0.4);
        const double width = std::array{0.3, 1e-7, 0.0, 0.0}[index % 4];
        triangles.push_back({a, b, lerp(a, b, random.uniform(-1, 2)) + random.direction() * width});
    }
    return triangles;
}

double distance_to_facet(DVec3 point, const Corners& triangle, bool has_width) {
    double least = has_width ? distance(point, closest_on_triangle(point, triangle)) : TriangleTree::kNoLimit;
    for (int edge = 0; edge < 3; ++edge)
        least = std::min(least, distance(point, closest_on_segment(point, triangle[edge], triangle[(edge + 1) % 3])));
    return least;
}

TEST(FacetTree, FindsTheNearestPointThatBruteForceDoes) {
    // Floats of about 1, through a few operations.
    constexpr double kRounding = 2e-6;
    physcore::Random random(3);
    for (const std::uint32_t count : {1U, 4U, 5U, 9U, 17U, 150U}) {
        const std::vector<Corners> triangles = scattered_facets(count, random);
        const FacetTree tree(triangles);
        for (int query = 0; query < 200; ++query) {
            const physcore::Vec3 point = to_float(random.in_cube(1.5));
            double least = TriangleTree::kNoLimit;
            for (std::uint32_t index = 0; index < count; ++index)
                least = std::min(least, distance_to_facet(to_double(point), triangles[index], index % 4 == 0));
            const std::uint32_t found = tree.nearest(point, random.below(count));
            const DVec3 closest = to_double(tree.closest_point(found, point));
            ASSERT_NEAR(distance(to_double(point), closest), least, kRounding)
                << count << " triangles, query " << query;
            ASSERT_NEAR(distance_to_facet(closest, triangles[found], found % 4 == 0), 0, kRounding);
        }
    }
}

}  // namespace
}  // namespace pipelines
