#pragma once

#include "formats/cooked/asset.h"
#include "formats/import/scene.h"
#include "formats/text/json.h"

/// What `inspect` shows.
namespace pipelines {

[[nodiscard]] formats::Json describe(const formats::CookedAsset& asset);
[[nodiscard]] formats::Json describe(const formats::Scene& scene);

}  // namespace pipelines
