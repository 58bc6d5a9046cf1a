#pragma once

#include "pipelines/validate/scenario.h"

namespace pipelines {

/// Runs the scenarios for the asset's kind, adds their checks, findings and metrics to `report`, and gives the replays.
[[nodiscard]] physcore::Result<std::vector<formats::Replay>> validate(const formats::CookedAsset& asset,
                                                                      const ValidateDef& def,
                                                                      formats::AssetReport& report);

/// Adds the same checks as skipped, for an asset that was only cooked.
void skip_validation(formats::AssetReport& report, const std::string& reason);

}  // namespace pipelines
