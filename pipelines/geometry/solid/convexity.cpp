#include "pipelines/geometry/solid/convexity.h"

#include <algorithm>

namespace pipelines {

bool is_plainly_convex(const Solid& solid) {
    // Each is tested against every vertex.
    constexpr std::size_t kMostTriangles = 1000;
    const Mesh& surface = solid.surface;
    if (solid.parts.size() != 1 || solid.parts[0].kind == PartKind::kSheet || surface.triangles.size() > kMostTriangles)
        return false;
    const double rounding = 1e-5 * solid.bounds.diagonal();
    return std::ranges::all_of(surface.triangles, [&](const Triangle& triangle) {
        const DVec3 normal = normalize(area_vector(corners_of(surface.positions, triangle)));
        const double limit = dot(normal, surface.positions[triangle[0]]) + rounding;
        return std::ranges::all_of(surface.positions, [&](DVec3 point) { return dot(normal, point) <= limit; });
    });
}

}  // namespace pipelines
