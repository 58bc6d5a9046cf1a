#pragma once

#include "pipelines/geometry/solid/repair_log.h"

namespace pipelines {

/// Sets each part's `share`, and notes the parts that overlap and the sheets that add matter.
void measure_shares(Solid& solid, RepairLog& log);

}  // namespace pipelines
