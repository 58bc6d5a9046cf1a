#pragma once

#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>
#include <span>

namespace physcore {

/// Ties a drawn vertex to three particles a, b and c.
struct ClothBinding {
    /// As the first particle, it marks a vertex that stays put, such as one of a curtain rod. `offset` is its place.
    static constexpr std::uint32_t kFixed = 0xffffffffU;

    std::array<std::uint32_t, 3> particles{};

    /// It starts from `a + u (b - a) + v (c - a)`.
    float u = 0;
    float v = 0;

    /// From there: along `b - a`, across that toward `c`, and along their normal. Metres.
    Vec3 offset;
};

/// The binding that gives `point` while the particles are at `positions`.
[[nodiscard]] ClothBinding bind_vertex(Vec3 point, std::array<std::uint32_t, 3> particles, float u, float v,
                                       std::span<const Vec3> positions);

/// Where a drawn vertex is, given the positions of the particles.
[[nodiscard]] Vec3 bound_position(const ClothBinding& binding, std::span<const Vec3> positions);

}  // namespace physcore
