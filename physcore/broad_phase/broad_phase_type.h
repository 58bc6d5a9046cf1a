#pragma once

#include <cstdint>

namespace physcore {

/// How a world finds the bodies that are near each other. All find the same pairs; only the cost differs.
enum class BroadPhaseType : std::uint8_t {
    /// Good everywhere: no layout is bad for it.
    kAabbTree,
    /// For bodies that move little from tick to tick, with few queries and few bodies coming and going.
    kSweepAndPrune,
    /// For bodies spread over the ground plane, XZ, where it is also the fastest for queries. Slow for tall stacks.
    kQuadtree,
};

}  // namespace physcore
