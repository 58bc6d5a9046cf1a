#pragma once

#include "physcore/function_ref.h"
#include "physcore/math/transform.h"
#include "physcore/shapes/shape.h"

#include <cstdint>

/// Queries against one shape, the target. Arguments must be finite, rotations and directions of unit length.
namespace physcore::collision {

struct Hit {
    /// How far the ray or shape travelled. 0 for an overlap, and when it starts inside or touching.
    float distance = 0;

    /// For an overlap, or a sweep that starts in one: how far along `normal` the query shape must move to be free.
    float depth = 0;

    /// On the target's surface, in the world.
    DVec3 position;

    /// Out of the target, toward the ray or the query shape.
    Vec3 normal;

    /// The child of a compound, else 0: in the target, and in the query shape.
    std::uint32_t sub_shape = 0;
    std::uint32_t query_sub_shape = 0;

    /// The source triangle, when the target or the query shape is a mesh there.
    std::uint32_t triangle = kNoTriangle;

    /// The target's. Null where the body's own material applies.
    const SurfaceMaterial* material = nullptr;
};

/// A callback's answer. Hits come in no particular order.
enum class Search : std::uint8_t {
    /// Go on as before: for all hits, or to ignore this one.
    kContinue,
    /// Report only nearer hits from now on, so that the last is the closest.
    kClip,
    kStop,
};

using HitCallback = FunctionRef<Search(const Hit&)>;

// Each reports at most one hit per pair of convex pieces or triangles, and returns false when it was stopped.

/// A ray that starts inside a convex piece hits it at distance 0, with the normal against the ray.
bool raycast(DVec3 origin, Vec3 direction, float max_distance, const Shape& target, const DTransform& target_pose,
             HitCallback on_hit);

/// Meshes are surfaces: a shape wholly inside a closed one does not overlap it.
bool overlap(const Shape& shape, const DTransform& pose, const Shape& target, const DTransform& target_pose,
             HitCallback on_hit);

/// Moves `shape` in a line, without turning. Pieces that it overlaps at the start are hit at distance 0 with their
/// depth, whichever way it moves; pieces that it only touches there are hit only if it moves into them.
bool sweep(const Shape& shape, const DTransform& pose, Vec3 direction, float max_distance, const Shape& target,
           const DTransform& target_pose, HitCallback on_hit);

}  // namespace physcore::collision
