#pragma once

#include "pipelines/batch/batch.h"
#include "tools/arguments.h"

#include <mutex>
#include <set>
#include <string>

namespace tools {

/// `--suggest` and `--apply` for one batch, which it must outlive.
class FixPass {
public:
    /// Does nothing without those options.
    FixPass(const Arguments& arguments, pipelines::BatchDef& batch);

    /// What was written is told even with --quiet.
    void print_outcome() const;

private:
    void refine(const pipelines::Job& job, std::vector<formats::AssetReport>& assets);

    const Arguments& arguments_;
    const pipelines::BatchDef& batch_;
    std::mutex mutex_;
    std::set<std::string> applied_;
    std::size_t offered_ = 0;
};

}  // namespace tools
