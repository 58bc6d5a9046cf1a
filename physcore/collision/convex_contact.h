#pragma once

#include "physcore/collision/round_contact.h"
#include "physcore/collision/separating_axis.h"
#include "physcore/shapes/shape_data.h"

#include <optional>

namespace physcore::collision {

/// A round shape where `frame` puts it.
inline Round place_round(const ShapeData& shape, const DFrame& frame = {}) {
    return {frame.position, frame.rotation.y * double{shape.capsule.half_height}, shape.capsule.radius};
}

/// The order that the functions below need: round shapes first, then the smaller polytope. Meshes come last.
inline bool goes_first(const ShapeData& a, const ShapeData& b) {
    if (a.is_round() || b.is_round() || !a.is_convex() || !b.is_convex()) return a.type <= b.type;
    return a.size() <= b.size();
}

/// The patch of two convex shapes, in A's frame.
Patch convex_patch(const ShapeData& a, const ShapeData& b, const DFrame& b_in_a, float margin, PairMemory& memory);

/// The shortest way out of an overlap, in A's frame. Nothing when they are apart.
std::optional<Axis> penetration(const ShapeData& a, const ShapeData& b, const DFrame& b_in_a);

/// The same against a polytope that is already in A's frame.
std::optional<Axis> penetration(const ShapeData& a, const Polytope& b);

}  // namespace physcore::collision
