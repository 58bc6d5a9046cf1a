#pragma once

#include "physcore/dynamics/world_state.h"

#include <cstdint>

/// Keeps a contact for each pair of bodies that are near each other and may collide.
namespace physcore::dynamics {

/// Asks the joints, the ignored pairs and the filter.
[[nodiscard]] bool may_collide(const WorldState& world, std::uint32_t body_a, std::uint32_t body_b);

/// Before a tick: predicts how the awake bodies will move, and adds the contacts that this calls for.
void update_pairs(WorldState& world);

/// Grows the body's broad-phase box if it does not hold `needed`, and shrinks it if it is far too large.
void fit_box(WorldState& world, std::uint32_t body, const Aabb& needed);

/// Or `kNone`.
[[nodiscard]] std::uint32_t find_contact(const WorldState& world, std::uint32_t body_a, std::uint32_t body_b);

void remove_contact(WorldState& world, std::uint32_t contact);

/// Unlinks the joint, wakes its bodies and lets them collide again.
void remove_joint(WorldState& world, std::uint32_t joint);

}  // namespace physcore::dynamics
