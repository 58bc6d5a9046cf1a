#pragma once

#include "physcore/collision/leaf.h"
#include "physcore/collision/queries.h"
#include "physcore/mesh/triangle_mesh.h"

#include <optional>

namespace physcore::collision {

/// The overlap of two convex leaves.
std::optional<Hit> overlap_convex(const Leaf& query, const Leaf& target);

/// The overlap of a convex leaf with one triangle of the target's mesh.
std::optional<Hit> overlap_triangle(const Leaf& query, const Leaf& target, const MeshTriangle& triangle);

/// The same hit with the query and the target changing places. `target` is the new target.
Hit reversed(Hit hit, const Leaf& target);

}  // namespace physcore::collision
