#pragma once

#include "physcore/math/mat3.h"
#include "physcore/shapes/child_tree.h"
#include "physcore/shapes/polytope.h"
#include "physcore/shapes/shape.h"

namespace physcore {

/// What a `Shape` shares. Only the members for its type are set.
struct ShapeData {
    ShapeType type = ShapeType::kSphere;
    bool has_mesh = false;
    Aabb bounds;
    float bounding_radius = 0;
    float inner_radius = 0;

    Sphere sphere;
    Box box;

    /// A sphere is also a capsule of no height. Other shapes have no radius either.
    Capsule capsule{0, 0};

    /// Boxes and hulls.
    std::unique_ptr<const PolytopeTables> tables;

    std::shared_ptr<const TriangleMesh> mesh;
    std::vector<SurfaceMaterial> materials;

    std::vector<CompoundChild> children;
    ChildTree tree;

    [[nodiscard]] bool is_round() const { return type <= ShapeType::kCapsule; }
    [[nodiscard]] bool is_convex() const { return type <= ShapeType::kHull; }
    [[nodiscard]] const Polytope& polytope() const { return tables->view(); }

    /// Of a convex shape: a point well inside, and the distance from there to the farthest point.
    [[nodiscard]] Vec3 center() const { return is_round() ? Vec3{} : polytope().center; }
    [[nodiscard]] float size() const { return is_round() ? bounding_radius : polytope().radius; }

    /// Of a convex shape: the largest `dot(point, direction)`, for a unit direction.
    [[nodiscard]] PHYSCORE_INLINE float reach(Vec3 direction) const {
        return is_round() ? std::abs(direction.y) * capsule.half_height + capsule.radius : polytope().reach(direction);
    }

    /// Holds the shape once it is turned about its origin. Tight for a convex shape.
    [[nodiscard]] Aabb turned_bounds(const Mat3& rotation) const;

    /// The same once it is also moved, grown by `margin` and by enough to cover rounding.
    [[nodiscard]] Aabb placed_bounds(const DMat3& rotation, DVec3 position, float margin) const;
};

struct Moments {
    double volume = 0;
    DVec3 center;

    /// The integral of `r r^T` over the volume, with `r` from the centre.
    DMat3 spread;
};

[[nodiscard]] Moments hull_moments(const ConvexHull& hull);

}  // namespace physcore
