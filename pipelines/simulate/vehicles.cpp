#include "pipelines/simulate/vehicles.h"

namespace pipelines {

using namespace physcore;

Result<> SceneVehicles::attach(std::size_t index, BodyId chassis) {
    const auto& asset = scene_.bodies[index].vehicle;
    if (Result<> detached = detach(index); !detached) return detached;
    if (!asset || world_.definition(chassis)->motion != Motion::kDynamic) return {};
    return Vehicle::create(world_, chassis, asset->vehicle->def).map([&](Vehicle made) {
        for (const WheelState& wheel : made.wheels()) blockers_[wheel.blocker] = index;
        vehicles_.emplace(index, std::move(made));
    });
}

Result<> SceneVehicles::detach(std::size_t index) {
    auto entry = vehicles_.extract(index);
    return entry ? entry.mapped().remove_blockers(world_) : Result<>{};
}

void SceneVehicles::track_wheels(std::size_t index, Recorder& recorder) const {
    const formats::SceneFileBody& source = scene_.bodies[index];
    if (!vehicles_.contains(index)) return;
    const BodyId chassis = vehicles_.at(index).chassis();
    for (std::size_t wheel = 0; wheel < source.vehicle->vehicle->wheels.size(); ++wheel) {
        const auto pose = [this, &source, index, chassis, wheel]() -> std::optional<DTransform> {
            if (!world_.contains(chassis)) return {};
            const DTransform frame = world_.state(chassis)->pose * DTransform{-source.origin};
            const auto found = vehicles_.find(index);
            return found == vehicles_.end() ? frame : frame * wheel_motion(*source.vehicle, found->second, wheel);
        };
        recorder.track(source.name + '#' + source.vehicle->vehicle->wheels[wheel].name, pose);
    }
}

void SceneVehicles::set_input(std::size_t index, const VehicleInput& input, std::optional<std::int64_t> release_in) {
    controls_[index] = {input, release_in};
}

Result<> SceneVehicles::match_speed(std::size_t index) {
    const auto found = vehicles_.find(index);
    return found == vehicles_.end() ? Result<>{} : found->second.match_speed(world_);
}

Result<> SceneVehicles::drive() {
    for (auto& [index, vehicle] : vehicles_) {
        if (Result<> driven = vehicle.drive(world_, controls_[index].input); !driven) return driven;
    }
    for (auto& [index, controls] : controls_) {
        if (controls.release_in && --*controls.release_in <= 0) controls = {};
    }
    return {};
}

std::optional<formats::SceneState::Driving> SceneVehicles::state(std::size_t index, const DTransform& pose) const {
    const auto found = vehicles_.find(index);
    if (found == vehicles_.end()) return {};
    const Vehicle& vehicle = found->second;
    formats::SceneState::Driving now{vehicle.speed(), vehicle.engine_speed(), vehicle.gear()};
    for (std::size_t wheel = 0; wheel < vehicle.wheels().size(); ++wheel)
        now.wheels.push_back({wheel, pose * to_double(vehicle.wheel_pose(wheel)), vehicle.wheels()[wheel]});
    return now;
}

std::optional<std::size_t> SceneVehicles::owner_of(BodyId id) const {
    const auto found = blockers_.find(id);
    return found == blockers_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace pipelines
