#pragma once

#include "pipelines/cook/workpiece.h"

namespace pipelines {

/// The stage that makes a level's static collision, kill volumes and places.
[[nodiscard]] physcore::Result<> cook_level(Workpiece& work);

}  // namespace pipelines
