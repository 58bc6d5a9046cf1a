#pragma once

#include "physcore/character/surroundings.h"

namespace physcore::character {

/// A move is cut into strides of at most this share of the radius, so that its length does not change its path.
inline constexpr double kLongestStride = 0.5;

// Both take checked arguments.

/// `is_free` says that this character's last move left it here in this very world, so that it is inside nothing.
CharacterMove advance(Surroundings& around, const dynamics::WorldState& world, CharacterState& state,
                      const CharacterInput& input, double seconds, bool is_free = false);

[[nodiscard]] std::optional<CharacterState> settle(Surroundings& around, const dynamics::WorldState& world, DVec3 foot);

[[nodiscard]] inline CharacterContact to_contact(const Touch& touch) {
    return {touch.body, touch.part, touch.point, to_float(touch.normal), to_float(touch.surface_normal)};
}

}  // namespace physcore::character
