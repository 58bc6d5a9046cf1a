#pragma once

#include "physcore/dynamics/world_state.h"

#include <cstdint>

/// An island is the dynamic bodies that contacts and joints tie together. It sleeps and wakes as one.
namespace physcore::dynamics {

/// Wakes a dynamic body with its island, and starts its wait for sleep again. Ignores other bodies, and `kNone`.
void wake_island(WorldState& world, std::uint32_t body);

/// Wakes whatever touches the body or is joined to it.
void wake_neighbours(WorldState& world, std::uint32_t body);

/// Lists the body among the awake ones, or takes it off, and does no more.
void set_awake(WorldState& world, std::uint32_t body, bool awake);

/// After a tick: puts to sleep the islands that have long been still, and the kinematic bodies that have stopped.
void update_sleep(WorldState& world);

}  // namespace physcore::dynamics
