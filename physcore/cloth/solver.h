#pragma once

#include "physcore/cloth/cloth_state.h"

namespace physcore::cloth {

/// Fills the state's arrays and batches from its model, which must be sound.
void build_state(ClothState& state);

void step_cloth(ClothState& state, float seconds);

}  // namespace physcore::cloth
