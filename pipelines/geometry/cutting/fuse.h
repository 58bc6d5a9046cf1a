#pragma once

#include "pipelines/geometry/cutting/chunk.h"

namespace pipelines::cutting {

/// Joins cells that lie against each other along the flat cracks from `first_crack` on. It takes out those caps, and
/// mends the facets that the cracks divided. Where that would leave a hole, the cells stay as they are.
[[nodiscard]] Chunk fused(const Chunk& cells, std::uint32_t first_crack);

}  // namespace pipelines::cutting
