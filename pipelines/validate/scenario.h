#pragma once

#include "formats/cooked/asset.h"
#include "formats/report/replay.h"
#include "formats/report/report.h"
#include "pipelines/geometry/openings/openings.h"

#include <string>
#include <vector>

namespace pipelines {

struct NamedOpening {
    /// From `CookedAsset::origin`, as the shapes are.
    Opening opening;

    /// The node of the art around it.
    std::string node;
};

/// What the scenarios need beside the `.phys`. Cooking works it out.
struct ValidateDef {
    /// Ticks a second.
    double hertz = 60;

    /// m/s.
    double throw_speed = 20;

    std::vector<NamedOpening> openings;
};

struct ScenarioResult {
    /// Why it could not be run on this asset; empty when it was.
    std::string skipped;

    std::vector<formats::Finding> findings;
    std::vector<formats::Metric> metrics;
    std::vector<formats::Replay> replays;
};

/// Fails only when the core refuses a call, which is our own fault.
using Scenario = physcore::Result<ScenarioResult>(const formats::CookedAsset& asset, const ValidateDef& def);

}  // namespace pipelines
