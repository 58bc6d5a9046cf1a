#pragma once

#include "physcore/dynamics/world_state.h"

namespace physcore::dynamics {

/// One tick.
void step(WorldState& world);

}  // namespace physcore::dynamics
