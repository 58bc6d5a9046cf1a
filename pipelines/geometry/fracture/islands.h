#pragma once

#include "pipelines/geometry/fracture/shard.h"

namespace pipelines::fracturing {

/// The separate lumps of a shard. Surfaces that pierce or hold each other, or come within `reach`, are one lump.
[[nodiscard]] std::vector<Shard> split_into_islands(Shard shard, double reach);

/// Both as one. Where they are the two sides of the very same cap, it is taken out.
[[nodiscard]] Shard rejoin(Shard shard, const Shard& other);

}  // namespace pipelines::fracturing
