#include "formats/text/files.h"
#include "pipelines/batch/discovery.h"
#include "tools/batch_commands.h"

#include <fmt/format.h>

#include <algorithm>

namespace tools {

namespace fs = std::filesystem;

namespace {

Exit process_sources(const Arguments& arguments, pipelines::Task task) {
    std::vector<fs::path> paths(arguments.operands.size());
    std::ranges::transform(arguments.operands, paths.begin(), pipelines::absolute_path);
    const pipelines::ProjectDef project = make_project(arguments, paths);
    const physcore::Result<std::vector<fs::path>> sources = pipelines::find_sources(paths, project);
    if (!sources) return complain(Exit::kUsage, sources.error().message);
    if (sources->empty()) {
        return complain(Exit::kUsage, fmt::format("no asset matched: no model file at {} is included",
                                                  fmt::join(arguments.operands, ", ")));
    }
    const fs::path output = pipelines::absolute_path(arguments.output);
    if (std::error_code error; !fs::create_directories(output, error) && error) {
        return complain(Exit::kUsage,
                        fmt::format("{}: the output folder cannot be made: {}", arguments.output, error.message()));
    }
    std::vector<pipelines::Job> jobs;
    for (const fs::path& source : *sources) {
        jobs.push_back({task, source, formats::path_text(source.lexically_relative(project.root)), output, project});
    }
    return conclude(run_jobs(std::move(jobs), arguments), arguments.output, arguments);
}

}  // namespace

Exit run_command(const Arguments& arguments) { return process_sources(arguments, pipelines::Task::kRun); }

Exit cook_command(const Arguments& arguments) { return process_sources(arguments, pipelines::Task::kCook); }

}  // namespace tools
