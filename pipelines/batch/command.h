#pragma once

#include "pipelines/batch/job.h"

namespace pipelines {

/// Quoted for a POSIX shell, unless it is plain.
[[nodiscard]] std::string shell_word(std::string_view word);

/// A command line for a POSIX shell that, run in the root, does the job's work on this asset's file again. It names no
/// place outside the root but for a `--config` there, so it works on an artist's own checkout.
[[nodiscard]] std::string reproducing_command(const Job& job, const formats::AssetReport& asset);

}  // namespace pipelines
