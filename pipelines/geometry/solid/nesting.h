#pragma once

#include "pipelines/geometry/solid/solid.h"

#include <vector>

namespace pipelines {

/// Finds the cavities, and turns every other closed part outward. A cavity lies wholly inside another part and was
/// drawn facing the opposite way, so a hollow ball is hollow even inside out, and a buried bolt is no hollow.
/// Returns which parts were turned; if any was, `solid.tree` is out of date.
[[nodiscard]] std::vector<bool> orient_parts(Solid& solid);

}  // namespace pipelines
