#pragma once

#include "physcore/world.h"

namespace physcore::dynamics {

/// Keeps every island of the world on the plain soft step, which gives way under a ratio of masses much as a game
/// engine's solver does. It is for checks that have to foresee what such an engine makes of an asset.
void keep_to_soft_step(World& world);

}  // namespace physcore::dynamics
