#pragma once

#include "physcore/math/quat.h"
#include "physcore/math/vec3.h"

#include <cstdint>

namespace physcore {

/// A seeded generator whose stream is the same everywhere, which the standard distributions' is not
/// (SplitMix64; Steele, Lea and Flood 2014).
class Random {
public:
    explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

    constexpr std::uint64_t next() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
        return z ^ (z >> 31);
    }

    /// In [0, count).
    constexpr std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>(((next() >> 32) * count) >> 32);
    }

    /// In [low, high).
    constexpr double uniform(double low = 0, double high = 1) {
        return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
    }

    constexpr DVec3 in_cube(double half_size) {
        return {uniform(-half_size, half_size), uniform(-half_size, half_size), uniform(-half_size, half_size)};
    }

    DVec3 direction() {
        while (true) {
            const DVec3 v = in_cube(1);
            if (const double size = length_squared(v); size > 0.01 && size <= 1) return normalize(v);
        }
    }

    DQuat rotation() {
        while (true) {
            const DQuat q{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)};
            if (const double size = dot(q, q); size > 0.01 && size <= 1) return normalize(q);
        }
    }

private:
    std::uint64_t state_;
};

}  // namespace physcore
