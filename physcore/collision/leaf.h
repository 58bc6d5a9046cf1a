#pragma once

#include "physcore/collision/frame.h"
#include "physcore/shapes/shape_data.h"

namespace physcore::collision {

/// A convex shape or a mesh in the world: a whole shape, or a compound's child.
struct Leaf {
    const ShapeData& shape;
    DTransform pose;
    std::uint32_t index = 0;
    const SurfaceMaterial* material = nullptr;

    [[nodiscard]] const SurfaceMaterial* material_of(std::uint16_t triangle_material) const {
        return triangle_material < shape.materials.size() ? &shape.materials[triangle_material] : material;
    }
};

inline std::uint32_t leaf_count(const ShapeData& shape) {
    return static_cast<std::uint32_t>(std::max<std::size_t>(shape.children.size(), 1));
}

inline Leaf leaf_of(const ShapeData& shape, const DTransform& pose, std::uint32_t index) {
    if (shape.type != ShapeType::kCompound) return {shape, pose};
    const CompoundChild& child = shape.children[index];
    return {child.shape.data(), pose * to_double(child.transform), index, child.material ? &*child.material : nullptr};
}

/// Visits the leaves of `shape` that may be within `margin` of `other`, until `visit` returns false.
template <class Visit>
bool for_leaves_near(const ShapeData& shape, const DTransform& pose, const ShapeData& other,
                     const DTransform& other_pose, float margin, Visit visit) {
    if (shape.type != ShapeType::kCompound) return visit(Leaf{shape, pose});
    const DFrame frame = relative_frame(pose, other_pose);
    const Aabb box = other.placed_bounds(frame.rotation, frame.position, margin);
    const auto visit_child = [&](std::uint32_t child) { return visit(leaf_of(shape, pose, child)); };
    if (other.tables == nullptr) return shape.tree.overlap(box, visit_child);

    // The box of a floor that is turned against the compound holds all of it, but the floor's top rules most of it out.
    const Polytope& polytope = other.polytope();
    const Plane& face = polytope.planes[polytope.face_below(to_float(frame.unplace(to_double(shape.bounds.center()))))];
    const DVec3 outward = frame.rotation * to_double(face.normal);
    const Vec3 up = to_float(outward);
    const float top = static_cast<float>(face.offset + dot(outward, frame.position)) + margin +
                      2e-6f * (shape.bounding_radius + other.bounding_radius);
    const auto meets = [&](const Aabb& node) {
        return dot(min(multiply(node.low, up), multiply(node.high, up)), Vec3{1, 1, 1}) <= top && node.overlaps(box);
    };
    return shape.tree.search(meets, [&](std::uint32_t index) {
        const Transform& place = shape.children[index].transform;
        const ShapeData& child = shape.children[index].shape.data();
        const bool is_above =
            child.is_convex() && dot(up, place.position) - child.reach(unrotate(place.rotation, -up)) > top;
        return is_above || visit_child(index);
    });
}

/// Visits the pairs of leaves that may be within `margin`, less those of two meshes.
template <class Visit>
bool for_leaf_pairs(const ShapeData& a, const DTransform& pose_a, const ShapeData& b, const DTransform& pose_b,
                    float margin, Visit visit) {
    return for_leaves_near(a, pose_a, b, pose_b, margin, [&](const Leaf& of_a) {
        return for_leaves_near(b, pose_b, of_a.shape, of_a.pose, margin, [&](const Leaf& of_b) {
            return (of_a.shape.has_mesh && of_b.shape.has_mesh) || visit(of_a, of_b);
        });
    });
}

}  // namespace physcore::collision
