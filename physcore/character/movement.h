#pragma once

#include "physcore/character/surroundings.h"

namespace physcore::character {

/// A move is cut into strides of at most this share of the radius, so that its length does not change its path.
inline constexpr double kLongestStride = 0.5;

// Both take checked arguments.

CharacterMove advance(Surroundings& around, const dynamics::WorldState& world, CharacterState& state,
                      const CharacterInput& input, double seconds);

[[nodiscard]] std::optional<CharacterState> settle(Surroundings& around, const dynamics::WorldState& world, DVec3 foot);

[[nodiscard]] inline CharacterContact to_contact(const Touch& touch) {
    return {touch.body, touch.part, touch.point, to_float(touch.normal), to_float(touch.surface_normal)};
}

}  // namespace physcore::character
