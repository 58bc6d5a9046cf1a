#include "physcore/collision/overlap.h"

#include "physcore/collision/convex_contact.h"
#include "physcore/collision/triangle.h"

namespace physcore::collision {
namespace {

Hit hit_from(const Axis& axis, const Leaf& query, const Leaf& target) {
    return {.depth = std::max(0.0f, -axis.separation),
            .position = query.pose * to_double(axis.on_a + axis.normal * axis.separation),
            .normal = rotate(to_float(query.pose.rotation), -axis.normal),
            .sub_shape = target.index,
            .query_sub_shape = query.index,
            .material = target.material};
}

bool overlap_mesh(const Leaf& convex, const Leaf& mesh, FunctionRef<bool(const Hit&)> report) {
    const DFrame frame = relative_frame(mesh.pose, convex.pose);
    return mesh.shape.mesh->overlap(convex.shape.placed_bounds(frame.rotation, frame.position, 0),
                                    [&](const MeshTriangle& triangle) {
                                        const std::optional<Hit> hit = overlap_triangle(convex, mesh, triangle);
                                        return !hit || report(*hit);
                                    });
}

}  // namespace

Hit reversed(Hit hit, const Leaf& target) {
    hit.position -= to_double(hit.normal * hit.depth);
    hit.normal = -hit.normal;
    std::swap(hit.sub_shape, hit.query_sub_shape);
    hit.material = target.material;
    return hit;
}

std::optional<Hit> overlap_convex(const Leaf& query, const Leaf& target) {
    const bool in_order = goes_first(query.shape, target.shape);
    const Leaf& first = in_order ? query : target;
    const Leaf& second = in_order ? target : query;
    const std::optional<Axis> axis = penetration(first.shape, second.shape, relative_frame(first.pose, second.pose));
    if (!axis) return {};
    const Hit hit = hit_from(*axis, first, second);
    return in_order ? hit : reversed(hit, target);
}

std::optional<Hit> overlap_triangle(const Leaf& query, const Leaf& target, const MeshTriangle& triangle) {
    const ShapeData& convex = query.shape;
    const Triangle placed =
        place_triangle(triangle, relative_frame(query.pose, target.pose), convex.center(), convex.size());
    if (placed.normal == Vec3{}) return {};
    const std::optional<Axis> axis = penetration(convex, TrianglePolytope(placed).view());
    if (!axis) return {};
    Hit hit = hit_from(*axis, query, target);
    hit.triangle = triangle.source;
    hit.material = target.material_of(triangle.material);
    return hit;
}

bool overlap(const Shape& shape, const DTransform& pose, const Shape& target, const DTransform& target_pose,
             HitCallback on_hit) {
    const auto report = [&](const Hit& hit) { return on_hit(hit) != Search::kStop; };
    return for_leaf_pairs(shape.data(), pose, target.data(), target_pose, 0, [&](const Leaf& own, const Leaf& other) {
        if (other.shape.has_mesh) return overlap_mesh(own, other, report);
        if (own.shape.has_mesh)
            return overlap_mesh(other, own, [&](const Hit& hit) { return report(reversed(hit, other)); });
        const std::optional<Hit> hit = overlap_convex(own, other);
        return !hit || report(*hit);
    });
}

}  // namespace physcore::collision
