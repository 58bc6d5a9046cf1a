#pragma once

#include "physcore/math/transform.h"

#include <span>
#include <string>
#include <vector>

namespace formats {

struct ReplayTrack {
    std::string name;

    /// The frame of the first pose. The track ends when its body is removed.
    std::size_t first_frame = 0;
    std::vector<physcore::DTransform> poses;
};

/// A measurement, with a value for each frame.
struct ReplaySeries {
    std::string name;
    std::string unit;
    std::vector<float> values;
};

/// What happened in a scenario. Frame 0 is its start, and each tick adds one.
struct Replay {
    std::string id;
    double hertz = 60;
    std::vector<ReplayTrack> tracks;
    std::vector<ReplaySeries> series;
};

/// The text of a `.replays.json`. Poses are flat arrays of x, y, z and a quaternion's x, y, z, w.
[[nodiscard]] std::string write_replays_json(std::span<const Replay> replays);

}  // namespace formats
