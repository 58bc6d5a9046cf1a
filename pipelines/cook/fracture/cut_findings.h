#pragma once

#include "pipelines/cook/findings.h"
#include "pipelines/geometry/fracture/fracture.h"

namespace pipelines {

/// `fracture.sliver` and `fracture.budget`.
[[nodiscard]] Findings describe_cuts(const Workpiece& work, const Solid& solid, const Fracture& fracture);

}  // namespace pipelines
