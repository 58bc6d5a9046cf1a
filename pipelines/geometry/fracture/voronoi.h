#pragma once

#include "physcore/math/random.h"
#include "pipelines/geometry/fracture/split.h"

namespace pipelines::fracturing {

/// What lies nearest to each of the sites, which must all differ. Adds a crack for each pair of neighbours.
[[nodiscard]] std::vector<Shard> split_into_cells(const Shard& shard, std::span<const DVec3> sites,
                                                  const Roughness& roughness, physcore::Random& random,
                                                  std::vector<Crack>& cracks);

}  // namespace pipelines::fracturing
