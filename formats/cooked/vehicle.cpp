#include "formats/cooked/vehicle.h"

#include "physcore/math/trig.h"

#include <algorithm>

namespace formats {

using namespace physcore;

namespace {

/// `pose` is the wheel's in the chassis' frame.
DTransform motion_from_saved(const CookedAsset& asset, std::size_t wheel, const Transform& pose) {
    if (!asset.vehicle || wheel >= asset.vehicle->wheels.size()) return {};
    const DTransform saved{asset.origin + to_double(asset.vehicle->def.wheels[wheel].center),
                           to_double(asset.vehicle->wheels[wheel].saved_rotation)};
    return DTransform{asset.origin} * to_double(pose) * inverse(saved);
}

}  // namespace

Result<Vehicle> add_vehicle(World& world, const CookedAsset& asset, const DTransform& placement) {
    if (!asset.vehicle) return fail("the asset has no wheels");
    const Result<BodyId> chassis =
        make_body(asset, placement).and_then([&](const BodyDef& def) { return world.add_body(def); });
    if (!chassis) return fail(chassis.error());
    Result<Vehicle> made = Vehicle::create(world, *chassis, asset.vehicle->def);
    if (!made) world.remove_body(*chassis);
    return made;
}

DTransform wheel_motion(const CookedAsset& asset, const Vehicle& vehicle, std::size_t wheel) {
    return motion_from_saved(asset, wheel, vehicle.wheel_pose(wheel));
}

DTransform carried_motion(const CookedAsset& asset, const Vehicle& vehicle, std::size_t wheel) {
    if (wheel >= vehicle.wheels().size()) return {};
    return motion_from_saved(
        asset, wheel,
        {vehicle.wheel_pose(wheel).position, axis_angle(vehicle.definition().up, vehicle.wheels()[wheel].steer)});
}

float trailing_steer(const World& world, const Vehicle& trailer) {
    const VehicleDef& def = trailer.definition();
    const WheelDef& front = def.wheels.front();
    const Result<BodyState> state = world.state(trailer.chassis());
    if (!state || front.steer == 0) return 0;
    const auto along = [&](Vec3 world_vector, Vec3 axis) {
        return dot(to_double(world_vector), rotate(state->pose.rotation, to_double(axis)));
    };
    // They aim at the centre of the turn that it is making. Wheels that swivelled freely would hold nothing sideways.
    const double wheelbase = dot(front.center - def.wheels.back().center, def.forward);
    const double ahead = along(state->linear_velocity, def.forward);
    const double speed = std::copysign(std::max<double>(std::abs(ahead), def.tire.min_speed), ahead);
    const double angle = trig::atan2(along(state->angular_velocity, def.up) * wheelbase / speed, 1);
    return static_cast<float>(std::clamp(angle / front.steer, -1.0, 1.0));
}

}  // namespace formats
