#pragma once

#include "pipelines/geometry/openings/openings.h"

namespace pipelines {

/// The hollows that hold a ball dropped from above. `clearance` is in metres. Tags are left to the caller.
[[nodiscard]] std::vector<Opening> find_containers(const Solid& solid, double clearance);

}  // namespace pipelines
