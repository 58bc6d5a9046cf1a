#include "physcore/collision/triangle_contact.h"

#include "physcore/collision/convex_contact.h"
#include "physcore/collision/face_clipping.h"
#include "physcore/collision/polytope_contact.h"

namespace physcore::collision {
namespace {

/// A normal within about 8 degrees of the face's may be that of a real bend too slight to be flagged.
constexpr float kNearlyFlat = 0.99f;

/// The edges of the triangle that lead when it moves along `direction`: one edge, or the two at a corner.
unsigned leading_edges(const Triangle& triangle, Vec3 direction) {
    const auto& corners = triangle.corners;
    const int first =
        largest_axis(Vec3{dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)});
    const int next = (first + 1) % 3, last = (first + 2) % 3;
    const auto is_level = [&](int other) {
        const Vec3 edge = corners[other] - corners[first];
        return dot(edge, direction) * dot(edge, direction) <= 1e-6f * length_squared(edge);
    };
    if (is_level(next) != is_level(last)) return 1U << (is_level(next) ? first : last);
    return 1U << first | 1U << last;
}

}  // namespace

Patch triangle_patch(const ShapeData& convex, const Triangle& triangle, float margin) {
    const bool in_front = triangle.height_of(convex.center()) >= 0;
    const float clearance =
        in_front ? -triangle.offset - convex.reach(-triangle.normal) : triangle.offset - convex.reach(triangle.normal);
    if (clearance > margin) return {};

    const TrianglePolytope polytope(triangle);
    if (convex.is_round()) return round_patch(place_round(convex), polytope.view(), margin);
    return polytope_patch({convex.polytope(), polytope.view(), {}}, margin);
}

bool leads_with_active_edge(const Patch& patch, const Triangle& triangle) {
    return ((triangle.active_edges[0] | triangle.active_edges[1]) & leading_edges(triangle, -patch.normal)) != 0;
}

bool is_on_flat_edge(const Patch& patch, const Triangle& triangle) {
    return std::abs(dot(patch.normal, triangle.normal)) <= kNearlyFlat && !leads_with_active_edge(patch, triangle);
}

Patch triangle_face_patch(const ShapeData& convex, const Triangle& triangle, int side, float margin) {
    const TrianglePolytope polytope(triangle);
    if (convex.is_round()) return round_face_patch(place_round(convex), polytope.view(), side, margin);
    return clip_to_face({convex.polytope(), polytope.view(), {}}, Side::kB, side, margin);
}

}  // namespace physcore::collision
