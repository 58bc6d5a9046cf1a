#include "pipelines/validate/recorder.h"

namespace pipelines {

Recorder::Recorder(physcore::World& world, std::string id, double hertz)
    : world_(&world), replay_{std::move(id), hertz} {}

void Recorder::track(std::string name, physcore::BodyId body, const physcore::DTransform& offset) {
    replay_.tracks.push_back({std::move(name), ticks_});
    followed_.push_back({body, offset});
    record_pose(followed_.size() - 1);
}

void Recorder::measure(std::string name, std::string unit, std::function<double()> value) {
    replay_.series.push_back({std::move(name), std::move(unit), {static_cast<float>(value())}});
    measurements_.push_back(std::move(value));
}

physcore::Result<> Recorder::step() {
    if (auto stepped = world_->step(); !stepped) return stepped;
    ++ticks_;
    for (std::size_t track = 0; track < followed_.size(); ++track) record_pose(track);
    for (std::size_t series = 0; series < measurements_.size(); ++series) {
        replay_.series[series].values.push_back(static_cast<float>(measurements_[series]()));
    }
    return {};
}

void Recorder::record_pose(std::size_t track) {
    const auto& [body, offset] = followed_[track];
    if (world_->contains(body)) replay_.tracks[track].poses.push_back(world_->state(body)->pose * offset);
}

}  // namespace pipelines
