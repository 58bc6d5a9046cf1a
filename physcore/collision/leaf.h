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
    return shape.tree.overlap(other.placed_bounds(frame.rotation, frame.position, margin),
                              [&](std::uint32_t child) { return visit(leaf_of(shape, pose, child)); });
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
