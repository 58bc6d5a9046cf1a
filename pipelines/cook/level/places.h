#pragma once

#include "formats/cooked/level.h"
#include "pipelines/cook/workpiece.h"

namespace pipelines {

/// Fills in the spawn, goals and links: from the settings, or else from nodes named so.
void find_level_places(const Workpiece& work, formats::CookedLevel& level);

}  // namespace pipelines
