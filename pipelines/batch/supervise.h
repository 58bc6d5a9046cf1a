#pragma once

#include "pipelines/batch/job.h"

namespace pipelines {

/// What a job gave, before the gates.
struct WorkDone {
    std::vector<formats::AssetReport> assets;
    std::vector<std::string> probes;
};

/// Has a worker process do the job, under its time limits. If it dies, the asset in hand gets a finding that says so.
[[nodiscard]] WorkDone supervise_worker(const Job& job, std::vector<std::string> command);

}  // namespace pipelines
