#pragma once

#include <cstdint>

namespace physcore {

/// How two materials' values give a contact's. When they disagree, the later rule in this list wins.
enum class Combine : std::uint8_t { kMinimum, kAverage, kMaximum, kProduct };

struct SurfaceMaterial {
    /// Coulomb's coefficient. At least 0.
    float friction = 0.6f;

    /// The share of the approach speed that a bounce gives back. From 0 to 1.
    float restitution = 0.1f;

    Combine friction_combine = Combine::kMinimum;
    Combine restitution_combine = Combine::kMinimum;

    friend bool operator==(const SurfaceMaterial&, const SurfaceMaterial&) = default;
};

}  // namespace physcore
