#pragma once

#include "physcore/math/transform.h"
#include "physcore/shapes/shape.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace physcore::collision {

struct ContactPoint {
    /// Midway between the two surfaces. An offset from A's position, along the world's axes.
    Vec3 position;

    /// Along the normal; negative when the shapes overlap.
    float separation = 0;
};

inline constexpr int kMaxManifoldPoints = 4;

/// A patch of contact with one normal.
struct Manifold {
    /// From A to B, along the world's axes.
    Vec3 normal;

    int point_count = 0;
    std::array<ContactPoint, kMaxManifoldPoints> points;

    /// The child of a compound, else 0.
    std::uint32_t sub_shape_a = 0;
    std::uint32_t sub_shape_b = 0;

    /// When one side is a mesh, the source triangle under the deepest point.
    std::uint32_t triangle = kNoTriangle;

    /// Null where the body's own material applies. They live as long as the shapes.
    const SurfaceMaterial* material_a = nullptr;
    const SurfaceMaterial* material_b = nullptr;
};

/// Where two convex shapes were closest. In the next tick they mostly still are, which is quick to prove.
struct Features {
    enum class Kind : std::uint8_t { kNone, kFaceOfA, kFaceOfB, kEdges };
    Kind kind = Kind::kNone;

    /// The index of the face, or of each edge. A round shape has none.
    std::uint16_t of_a = 0;
    std::uint16_t of_b = 0;
};

/// What one pair of sub-shapes learnt in the last tick.
struct PairMemory {
    std::uint32_t sub_shape_a = 0;
    std::uint32_t sub_shape_b = 0;

    /// Two convex shapes: the axis that last parted them most, in A's frame.
    /// Against a mesh: where the convex shape's centre last was on the proper side, in the mesh's frame.
    Vec3 hint;
    bool known = false;
    Features features;
};

/// Keep one per pair of bodies, with A and B always in the same order. Reset it to `{}` when either is teleported
/// or changes shape.
struct ContactCache {
    PairMemory single;

    /// For compounds, in order of sub-shapes.
    std::vector<PairMemory> children;
};

/// Appends a manifold for each patch where the shapes overlap or are within `margin` metres. Two convex shapes give
/// at most one; meshes and compounds may give several, also for one pair of sub-shapes. Two meshes give none.
/// Seams inside a mesh or a compound are already smoothed.
/// Returns a distance that the shapes are known to be apart, which may be far more than `margin`; else 0.
float find_contacts(const Shape& a, const DTransform& pose_a, const Shape& b, const DTransform& pose_b, float margin,
                    ContactCache& cache, std::vector<Manifold>& manifolds);

/// The manifolds that `find_contacts` gave for a moving body and one piece of ground.
struct GroundContact {
    const Shape* ground = nullptr;
    DTransform ground_pose;
    bool ground_is_a = false;
    std::span<Manifold> manifolds;
};

/// Smooths the seams between separate bodies, such as flush floor tiles. Call it for a moving body that has manifolds
/// with two or more static or kinematic ones. A manifold that would only snag on a seam is turned to the floor's
/// normal or left with no points.
void smooth_seams(const Shape& shape, const DTransform& pose, std::span<const GroundContact> contacts);

}  // namespace physcore::collision
