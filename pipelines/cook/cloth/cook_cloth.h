#pragma once

#include "pipelines/cook/workpiece.h"

namespace pipelines {

/// The one stage of a cloth.
[[nodiscard]] physcore::Result<> cook_cloth(Workpiece& work);

}  // namespace pipelines
