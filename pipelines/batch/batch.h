#pragma once

#include "formats/report/report.h"
#include "physcore/function_ref.h"
#include "pipelines/batch/job.h"

#include <span>
#include <string>
#include <vector>

namespace pipelines {

struct BatchDef {
    /// Starts a worker; a job's arguments are appended.
    std::vector<std::string> worker_command;

    /// How many processors to keep busy.
    int parallel = 1;
};

/// Does each job in a process of its own, so that one that crashes or hangs costs only its own assets.
/// `on_job_done` is called for one job at a time, in the order in which they end.
[[nodiscard]] formats::Report run_batch(std::vector<Job> jobs, const BatchDef& def,
                                        physcore::FunctionRef<void(std::span<const formats::AssetReport>)> on_job_done);

}  // namespace pipelines
