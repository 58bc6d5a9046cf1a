#include "physcore/collision/triangle_contact.h"

#include "physcore/collision/convex_contact.h"
#include "physcore/collision/face_clipping.h"
#include "physcore/collision/polytope_contact.h"

namespace physcore::collision {
namespace {

/// A normal within about 8 degrees of the face's may be that of a real bend too slight to be flagged.
constexpr float kNearlyFace = 0.99f;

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

Patch face_patch(const ShapeData& convex, const Polytope& triangle, int side, float margin) {
    if (convex.is_round()) return round_face_patch(place_round(convex), triangle, side, margin);
    return clip_to_face({convex.polytope(), triangle, {}}, Side::kB, side, margin);
}

}  // namespace

Patch triangle_patch(const ShapeData& convex, const Triangle& triangle, float margin) {
    const int side = triangle.height_of(convex.center()) >= 0 ? 0 : 1;
    const Vec3 inward = side == 0 ? -triangle.normal : triangle.normal;
    const float plane = side == 0 ? -triangle.offset : triangle.offset;
    const float clearance = plane - convex.reach(inward);
    if (clearance > margin) return {};

    const TrianglePolytope storage(triangle);
    const Polytope& polytope = storage.view();
    const Patch patch = convex.is_round() ? round_patch(place_round(convex), polytope, margin)
                                          : polytope_patch({convex.polytope(), polytope, {}}, margin);
    if (patch.count == 0 || dot(patch.normal, inward) > kNearlyFace) return patch;
    if (((triangle.active_edges[0] | triangle.active_edges[1]) & leading_edges(triangle, -patch.normal)) != 0)
        return patch;

    // The neighbour beyond a flat edge takes whatever is not over this face.
    const Patch on_face = face_patch(convex, polytope, side, margin);
    const float separation = patch.separation();
    if (separation > 0 && on_face.separation() < 0) return {};
    // A face that asks for far more, such as a wall that ends in the floor, is not what the shape rests on.
    return on_face.separation() >= std::min(separation, 0.0f) - 0.5f * convex.inner_radius ? on_face : patch;
}

Patch triangle_face_patch(const ShapeData& convex, const Triangle& triangle, int side, float margin) {
    return face_patch(convex, TrianglePolytope(triangle).view(), side, margin);
}

}  // namespace physcore::collision
