#include "pipelines/simulate/simulate.h"

#include "formats/text/encoding.h"
#include "formats/text/files.h"
#include "formats/text/quantity.h"
#include "pipelines/batch/threads.h"
#include "tools/commands.h"

#include <fmt/core.h>

namespace tools {

namespace fs = std::filesystem;

Exit simulate_command(const Arguments& arguments) {
    const fs::path source = arguments.operands[0];
    const fs::path results = fs::path(arguments.output) / "simulation.json";
    const fs::path replays = fs::path(arguments.output) / "simulation.replays.json";
    std::error_code ignored;
    if (fs::equivalent(source, results, ignored) || fs::equivalent(source, replays, ignored)) {
        return complain(Exit::kUsage, "the results would overwrite the scene; give another folder to -o");
    }
    const physcore::Result<formats::SceneFile> scene = formats::read_scene_file(source);
    if (!scene) return complain(Exit::kUsage, scene.error().message);

    const std::unique_ptr<physcore::Executor> executor = pipelines::make_executor(arguments.jobs);
    const physcore::Result<pipelines::Simulation> done = pipelines::simulate(*scene, {.executor = executor.get()});
    if (!done) return complain(Exit::kUsage, done.error().message);
    const physcore::Result<> written = formats::write_file(results, done->results).and_then([&] {
        return formats::write_file(replays, done->replays);
    });
    if (!written) return complain(Exit::kUsage, written.error().message);

    if (!arguments.quiet) {
        fmt::print("{}, {}, {}. State hash {:016x}.\nResults: {}\n", formats::count_text(scene->ticks, "tick"),
                   formats::count_text(done->event_count, "event"),
                   formats::count_text(done->answer_count, "query answer"), done->state_hash,
                   formats::printable(formats::path_text(results)));
    }
    return Exit::kPassed;
}

}  // namespace tools
