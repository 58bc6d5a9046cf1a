#pragma once

#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>

namespace physcore::cloth {

inline constexpr std::uint32_t kLanes = 8;

template <class T>
using Lanes = std::array<T, kLanes>;

struct alignas(32) VectorLanes {
    Lanes<float> x{};
    Lanes<float> y{};
    Lanes<float> z{};

    [[nodiscard]] Vec3 get(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::uint32_t lane, Vec3 value) {
        x[lane] = value.x;
        y[lane] = value.y;
        z[lane] = value.z;
    }
};

/// What constraints read and write of a particle, in one load.
struct alignas(16) Mover {
    Vec3 offset;
    float inverse_mass = 0;
};

}  // namespace physcore::cloth
