#pragma once

#include "physcore/dynamics/world_state.h"

namespace physcore::dynamics {

/// After solving: takes each body that went farther than its contact points foresaw back along its path, to where it
/// first met something that does not move. It keeps its velocity, for the next tick's contacts to deal with.
/// So do two bodies whose contact reached its cap, or of which one spun into the other, which go back to where they
/// met.
void stop_fast_bodies(WorldState& world);

}  // namespace physcore::dynamics
