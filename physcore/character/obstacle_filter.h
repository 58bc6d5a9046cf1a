#pragma once

#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>
#include <span>

namespace physcore::character {

/// What rules out most of eight obstacles at once. Positions are from the low corner of their region.
struct alignas(32) ObstacleBlock {
    static constexpr std::size_t kWidth = 8;
    using Row = std::array<float, kWidth>;

    /// The X, Y and Z of a normal, and an offset.
    using Planes = std::array<Row, 4>;

    std::array<Row, 3> low;
    std::array<Row, 3> high;

    /// A triangle's own plane. Zero for what is round.
    Planes face;

    /// A plane that has all of the obstacle behind it, and faced the capsule when they were last compared. Zero until
    /// then. It only spares work that would find nothing, so results do not depend on it.
    Planes shield;
};

/// An upright capsule that moves in a line.
struct CapsulePath {
    Vec3 center;
    Vec3 motion;
    float half_axis = 0;

    /// Radii with margins. Nothing beyond `reach` matters. A surface that stays beyond `outer` is not entered, and a
    /// plane within `inner` is.
    float reach = 0;
    float outer = 0;
    float inner = 0;
};

/// Lists, in order, the obstacles that the capsule may enter, and counts them. `found` has room for all.
[[nodiscard]] std::size_t filter_obstacles(std::span<const ObstacleBlock> blocks, const CapsulePath& path,
                                           std::uint32_t* found, bool use_avx2);

}  // namespace physcore::character
