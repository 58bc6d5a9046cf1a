#pragma once

#include "pipelines/geometry/openings/openings.h"

namespace pipelines {

/// The straight ways through at ground level that have a roof and two sides. `def.clearance` must be set.
/// Tags are left to the caller.
[[nodiscard]] std::vector<Opening> find_passages(const Solid& solid, const OpeningsDef& def);

}  // namespace pipelines
