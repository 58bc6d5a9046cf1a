#pragma once

#include "physcore/math/vec3.h"

namespace physcore {

// Each is centred on its own origin. Metres.

struct Sphere {
    float radius = 0.5f;
};

struct Box {
    Vec3 half_extents{0.5f, 0.5f, 0.5f};
};

/// Lies along Y.
struct Capsule {
    float radius = 0.25f;

    /// From the centre to the centre of a cap, so the whole length is `2 (half_height + radius)`.
    float half_height = 0.25f;
};

}  // namespace physcore
