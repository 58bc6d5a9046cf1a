#include "formats/text/files.h"
#include "pipelines/batch/outputs.h"
#include "tools/batch_commands.h"

#include <algorithm>

namespace tools {

namespace {

physcore::Result<> check_assignments(const pipelines::ProjectDef& def) {
    const physcore::Result<pipelines::Project> project = pipelines::Project::open(def);
    if (!project) return physcore::fail(project.error());
    for (const std::string& key : formats::resolve_settings(project->assignments()).stated) {
        if (key.starts_with("sim.") || key.starts_with("limits.")) continue;
        return physcore::fail(
            key + " changes what is cooked, so give it to `run` or `cook`; validate takes sim.* and limits.*");
    }
    return {};
}

}  // namespace

Exit validate_command(const Arguments& arguments) {
    const std::filesystem::path folder = pipelines::absolute_path(arguments.operands[0]);
    const pipelines::ProjectDef project{.assignments = arguments.assignments};
    const auto before = check_assignments(project).and_then([&] { return pipelines::read_report(folder); });
    if (!before) return complain(Exit::kUsage, before.error().message);

    std::vector<pipelines::Job> jobs;
    std::vector<formats::AssetReport> uncooked;
    for (const formats::AssetReport& asset : before->assets) {
        if (asset.cooked.empty()) {
            uncooked.push_back(asset);
        } else {
            jobs.push_back(
                {pipelines::Task::kValidate, folder / formats::text_path(asset.cooked), asset.source, folder, project});
        }
    }
    formats::Report report = run_jobs(std::move(jobs), arguments);
    std::ranges::move(uncooked, std::back_inserter(report.assets));
    std::ranges::sort(report.assets, {}, &formats::AssetReport::source);
    return conclude(report, arguments.operands[0], arguments);
}

}  // namespace tools
