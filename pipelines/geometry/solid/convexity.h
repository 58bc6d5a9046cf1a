#pragma once

#include "pipelines/geometry/solid/solid.h"

namespace pipelines {

/// Whether it is one watertight part that is its own convex hull, but for rounding. It may say no to a dense one that
/// is, so it only serves to spare work.
[[nodiscard]] bool is_plainly_convex(const Solid& solid);

}  // namespace pipelines
