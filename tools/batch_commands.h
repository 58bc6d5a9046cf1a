#pragma once

#include "formats/report/report.h"
#include "pipelines/batch/job.h"
#include "tools/commands.h"

#include <filesystem>
#include <vector>

/// What `run`, `cook`, `validate` and `report` share.
namespace tools {

[[nodiscard]] pipelines::ProjectDef make_project(const Arguments& arguments,
                                                 std::span<const std::filesystem::path> paths);

/// In worker processes, showing progress.
[[nodiscard]] formats::Report run_jobs(std::vector<pipelines::Job> jobs, const Arguments& arguments);

/// Writes the reports into `folder`, prints the summary, and gives the run's exit status.
Exit conclude(const formats::Report& report, const std::filesystem::path& folder, const Arguments& arguments);

}  // namespace tools
