#pragma once

#include "formats/cooked/asset.h"
#include "pipelines/batch/project.h"

namespace pipelines {

/// For a scenario that needs a level. `path` is from the root. A `.phys` is read; a source is cooked afresh with its
/// own settings, so the order of a run's jobs does not matter.
[[nodiscard]] physcore::Result<formats::CookedAsset> load_level(const ProjectDef& project, const std::string& path);

}  // namespace pipelines
