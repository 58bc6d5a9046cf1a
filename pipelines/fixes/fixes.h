#pragma once

#include "pipelines/batch/job.h"

#include <string>
#include <vector>

namespace pipelines {

struct FixDef {
    /// As `BatchDef::worker_command`.
    std::vector<std::string> worker_command;

    /// Whether to write the fixes to the source's sidecar.
    bool apply = false;
};

/// Searches for settings that cure the findings in `assets`, which `job` has just made, and offers there those that a
/// trial proves. When they are applied, the job is done again and `assets` replaced. Returns a sentence on what was
/// written; empty when nothing was.
std::string fix_findings(const Job& job, const FixDef& def, std::vector<formats::AssetReport>& assets);

}  // namespace pipelines
