#pragma once

#include "pipelines/simulate/stage.h"

#include <optional>

namespace pipelines {

/// What the report shows of a scene beside its poses: the bodies' shapes, a few measurements, and markers at events.
class Screenplay {
public:
    /// At the start, and after each tick.
    void observe(const Stage& stage);

    /// Absent when the stage kept no replay.
    [[nodiscard]] std::optional<formats::Replay> finish(const Stage& stage) const;

private:
    formats::ReplaySeries speed_{"fastest body", "m/s"};
    formats::ReplaySeries awake_{"bodies awake"};
    std::vector<formats::ReplayMarker> markers_;
};

}  // namespace pipelines
