// Reads a scene for `physcook simulate`, and runs its first ticks.

#include "pipelines/simulate/simulate.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/folders.h"

#include <algorithm>

namespace tests {
namespace {

/// Holds the kept .phys files, for the scenes to name.
struct Stage : TempDir {
    Stage() {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_dir() / "tests")) {
            if (entry.path().extension() == ".phys") write(entry.path().filename(), read_text(entry.path()));
        }
    }
};

}  // namespace

void fuzz(std::string_view bytes) {
    static const Stage kStage;
    auto scene = formats::read_scene_file(kStage.write("scene.json", bytes));
    if (!scene) {
        require(scene.error().message.find("scene.json") != std::string::npos, "an error names the file");
        return;
    }
    scene->ticks = std::min<std::int64_t>(scene->ticks, 3);
    std::ignore = pipelines::simulate(*scene);
}

}  // namespace tests
