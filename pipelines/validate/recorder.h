#pragma once

#include "formats/report/replay.h"
#include "physcore/world.h"

#include <functional>
#include <string>
#include <vector>

namespace pipelines {

/// Steps a world and keeps what happens. Every scenario runs through one, so every scenario has a replay.
class Recorder {
public:
    /// `hertz` is the world's. The world must outlive the recorder.
    Recorder(physcore::World& world, std::string id, double hertz);

    /// Follows a body from now until it is removed. The poses kept are the body's times `offset`.
    void track(std::string name, physcore::BodyId body, const physcore::DTransform& offset = {});

    /// Takes a measurement now and after each tick. Add them before the first.
    void measure(std::string name, std::string unit, std::function<double()> value);

    physcore::Result<> step();

    [[nodiscard]] double seconds() const { return static_cast<double>(ticks_) / replay_.hertz; }
    [[nodiscard]] const formats::Replay& replay() const { return replay_; }

private:
    struct Followed {
        physcore::BodyId body;
        physcore::DTransform offset;
    };

    void record_pose(std::size_t track);

    physcore::World* world_;
    formats::Replay replay_;
    std::vector<Followed> followed_;
    std::vector<std::function<double()>> measurements_;
    std::size_t ticks_ = 0;
};

}  // namespace pipelines
