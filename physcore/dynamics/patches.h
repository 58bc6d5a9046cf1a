#pragma once

#include "physcore/dynamics/world_state.h"

#include <span>
#include <vector>

namespace physcore::dynamics {

/// Replaces the contact's patches with those for `manifolds`, which inherit the impulses of the old ones that they
/// match. The manifolds were found with A moved by `advance`. `scratch` is working space.
void rebuild_patches(const WorldState& world, Contact& contact, std::span<const collision::Manifold> manifolds,
                     Vec3 advance, std::vector<Patch>& scratch);

/// For patches that are kept for another tick: moves their anchors as the bodies last turned. Without this a body that
/// is balanced on a point would never feel its weight pull it over.
void turn_anchors(const WorldState& world, Contact& contact);

}  // namespace physcore::dynamics
