#pragma once

#include "pipelines/geometry/fracture/crack.h"
#include "pipelines/geometry/fracture/shard.h"

namespace pipelines::fracturing {

/// Either may be empty, or consist of several islands.
struct Halves {
    Shard below;
    Shard above;
};

/// Cuts along the crack's plane, and caps both halves with the same facets, which name the crack as `index`. The plane
/// may pass through vertices, edges and facets.
[[nodiscard]] Halves split_flat(const Shard& shard, const Crack& crack, std::uint32_t index);

/// The same along the crack's relief, which must have an amplitude.
[[nodiscard]] Halves split_rough(const Shard& shard, const Crack& crack, std::uint32_t index);

[[nodiscard]] inline Halves split(const Shard& shard, const Crack& crack, std::uint32_t index) {
    return crack.roughness.amplitude > 0 ? split_rough(shard, crack, index) : split_flat(shard, crack, index);
}

}  // namespace pipelines::fracturing
