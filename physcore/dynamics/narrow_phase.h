#pragma once

#include "physcore/dynamics/world_state.h"

namespace physcore::dynamics {

/// Lists the contacts of the awake and disturbed bodies in `active_contacts`, brings their patches up to date, and
/// wakes what they touch.
void update_contacts(WorldState& world);

}  // namespace physcore::dynamics
