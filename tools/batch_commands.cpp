#include "tools/batch_commands.h"

#include "formats/text/encoding.h"
#include "formats/text/files.h"
#include "pipelines/batch/batch.h"
#include "pipelines/batch/discovery.h"
#include "pipelines/batch/outputs.h"
#include "pipelines/batch/platform.h"
#include "tools/console.h"

#include <fmt/core.h>

#include <algorithm>

namespace tools {

using formats::Status;

pipelines::ProjectDef make_project(const Arguments& arguments, std::span<const std::filesystem::path> paths) {
    pipelines::ProjectDef project{.assignments = arguments.assignments};
    if (!arguments.config.empty()) project.config = pipelines::absolute_path(arguments.config);
    project.root = arguments.root.empty() ? pipelines::choose_root(paths, project.config)
                                          : pipelines::absolute_path(arguments.root);
    return project;
}

formats::Report run_jobs(std::vector<pipelines::Job> jobs, const Arguments& arguments) {
    Progress progress(jobs.size(), arguments.quiet);
    return pipelines::run_batch(std::move(jobs),
                                {{pipelines::platform::own_executable().string(), "worker"}, arguments.jobs},
                                [&](std::span<const formats::AssetReport> assets) { progress.job_done(assets); });
}

Exit conclude(const formats::Report& report, const std::filesystem::path& folder, const Arguments& arguments) {
    const Status fail_on = arguments.fail_on_warning ? Status::kWarn : Status::kFail;
    if (!arguments.quiet) print_skips(report);
    print_findings(report, arguments.quiet ? fail_on : Status::kWarn);
    if (const physcore::Result<> written = pipelines::write_reports(folder, report, fail_on, arguments.page_megabytes);
        !written) {
        return complain(Exit::kUsage, written.error().message);
    }
    if (!arguments.quiet) {
        fmt::print("\n{}\nReport: {}\n", formats::totals_text(report),
                   formats::printable(formats::path_text(folder / "report.html")));
    }
    Exit status = Exit::kPassed;
    for (const formats::AssetReport& asset : report.assets) {
        if (std::ranges::count(asset.findings, "internal.fault", &formats::Finding::rule) > 0) return Exit::kOurFault;
        if (asset.status() >= fail_on) status = Exit::kFailed;
    }
    return status;
}

}  // namespace tools
