#pragma once

#include "formats/report/replay.h"
#include "formats/scene_file/scene_file.h"

#include <cstdint>
#include <optional>
#include <string>

namespace pipelines {

struct SimulateDef {
    physcore::Executor* executor = nullptr;

    /// The run stops with an error once its results pass this.
    std::size_t max_result_bytes = std::size_t{512} << 20;
};

struct Simulation {
    /// The text of simulation.json.
    std::string results;

    /// The text of simulation.replays.json. It lists no replay when that would pass `formats::kMaxSceneSamples` poses.
    std::string replays;

    std::uint64_t state_hash = 0;
    std::size_t event_count = 0;
    std::size_t answer_count = 0;

    /// With every body as scenery, for the report. Absent when `replays` lists none.
    std::optional<formats::Replay> shown;
};

/// Runs a scene to its end. Fails when the world refuses something in it; the error gives the file and the JSON path.
[[nodiscard]] physcore::Result<Simulation> simulate(const formats::SceneFile& scene, const SimulateDef& def = {});

}  // namespace pipelines
