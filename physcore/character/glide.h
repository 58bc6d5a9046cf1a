#pragma once

#include "physcore/character/surroundings.h"

namespace physcore::character {

/// Something in the way that is no floor.
struct Bump {
    DVec3 foot;

    /// The share of the motion that was still to go.
    double left = 0;
    Touch touch;
};

struct Glide {
    DVec3 foot;

    /// The first few, in order.
    std::array<std::optional<Bump>, 3> bumps;
};

/// Moves by the level vector `wanted`, along the plane with the normal `floor`. It follows each floor that it meets
/// without slowing, and slides along all else as along an upright wall, so that it gains no height there.
[[nodiscard]] Glide glide(Surroundings& around, DVec3 foot, DVec3 wanted, DVec3 floor);

/// Where a move up or down ends.
struct Landing {
    DVec3 foot;
    Footing footing = Footing::kAir;
    Touch touch;
};

/// Sinks by `drop`, sliding off what is too steep, until it stands on a floor or is wedged.
[[nodiscard]] Landing descend(Surroundings& around, DVec3 foot, double drop);

/// Rises by `height`, sliding off leaning walls. Gives the ceiling that stopped it.
std::optional<Touch> ascend(Surroundings& around, DVec3& foot, double height);

}  // namespace physcore::character
