#include "tools/fixes.h"

#include "formats/text/encoding.h"
#include "formats/text/quantity.h"
#include "pipelines/batch/gates/baseline.h"
#include "pipelines/fixes/fixes.h"

#include <fmt/core.h>

namespace tools {

FixPass::FixPass(const Arguments& arguments, pipelines::BatchDef& batch) : arguments_(arguments), batch_(batch) {
    if (!arguments.suggest && !arguments.apply) return;
    batch.refine = [this](const pipelines::Job& job, std::vector<formats::AssetReport>& assets) {
        refine(job, assets);
    };
}

void FixPass::refine(const pipelines::Job& job, std::vector<formats::AssetReport>& assets) {
    std::string applied = pipelines::fix_findings(job, {batch_.worker_command, arguments_.apply}, assets);
    const std::scoped_lock lock(mutex_);
    for (formats::AssetReport& asset : assets) {
        if (!applied.empty() && batch_.baseline != nullptr) batch_.baseline->compare(asset);
        for (const formats::Finding& finding : asset.findings) offered_ += finding.verified.empty() ? 0 : 1;
    }
    if (!applied.empty()) applied_.insert(std::move(applied));
}

void FixPass::print_outcome() const {
    for (const std::string& line : applied_) fmt::print("Wrote {}\n", formats::printable(line));
    if (arguments_.suggest && !arguments_.apply && !arguments_.quiet) {
        fmt::print("Found a verified fix for {}.{}\n", formats::count_text(offered_, "finding"),
                   offered_ > 0 ? " --apply writes them to sidecars." : "");
    }
}

}  // namespace tools
