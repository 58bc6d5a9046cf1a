#pragma once

#include "pipelines/validate/scenario.h"

namespace pipelines {

/// Explores a level with its character controller, compares what that meets with the art, and raises the `level.`
/// rules.
Scenario sweep_level;

}  // namespace pipelines
