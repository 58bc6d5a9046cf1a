#pragma once

#include "pipelines/cook/workpiece.h"

namespace pipelines {

/// Cuts the asset into pieces. It comes after the stages for mass and collision.
[[nodiscard]] physcore::Result<> cook_fracture(Workpiece& work);

}  // namespace pipelines
