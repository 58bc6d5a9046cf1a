#include "physcore/vehicle/vehicle_data.h"

namespace physcore::vehicle {
namespace {

/// A blocker has no give, so it must stay clear of what the wheel rolls on. A share of the radius.
constexpr float kBlockerRadius = 0.85f;
constexpr int kBlockerSides = 12;

/// It does not spin, or it would throw what it touches.
DTransform blocker_pose(const VehicleData& vehicle, std::size_t index, const DTransform& chassis) {
    const VehicleDef& def = vehicle.def;
    const Quat facing = to_quaternion(Mat3{vehicle.left, def.up, def.forward});
    const Transform local{def.wheels[index].center + def.up * vehicle.states[index].travel,
                          vehicle.wheels[index].steering * facing};
    return chassis * to_double(local);
}

}  // namespace

Result<> add_blockers(VehicleData& vehicle, World& world) {
    const dynamics::RigidBody& chassis = world.data().bodies[vehicle.chassis.index];
    std::vector<BodyDef> defs;
    for (std::size_t index = 0; index < vehicle.wheels.size(); ++index) {
        const WheelDef& wheel = vehicle.def.wheels[index];
        const Result<Shape> shape = make_wheel_shape(kBlockerRadius * wheel.radius, wheel.width, kBlockerSides);
        if (!shape) return fail(shape.error());
        defs.push_back({.shape = *shape,
                        .motion = Motion::kKinematic,
                        .pose = blocker_pose(vehicle, index, chassis.pose),
                        .material = chassis.def.material,
                        .filter = chassis.def.filter,
                        .user_data = chassis.def.user_data,
                        .owner = vehicle.chassis});
    }
    for (std::size_t index = 0; index < defs.size(); ++index) {
        const Result<BodyId> added = world.add_body(defs[index]);
        if (!added) return fail(added.error());
        vehicle.states[index].blocker = *added;
    }
    return {};
}

Result<> move_blockers(const VehicleData& vehicle, World& world) {
    const dynamics::WorldState& state = world.data();
    const dynamics::RigidBody& chassis = state.bodies[vehicle.chassis.index];
    const double half_tick = state.times.tick / 2;
    const DVec3 half_turn = to_double(chassis.angular_velocity + vehicle.end_spin) * (half_tick / 2);
    const DQuat rotation = normalize(DQuat{half_turn.x, half_turn.y, half_turn.z, 1} * chassis.pose.rotation);
    const DVec3 center = chassis.center + to_double(chassis.linear_velocity + vehicle.end_velocity) * half_tick;
    const DTransform next{center - rotate(rotation, to_double(chassis.local_center)), rotation};

    for (std::size_t index = 0; index < vehicle.wheels.size(); ++index) {
        const BodyId blocker = vehicle.states[index].blocker;
        if (!world.contains(blocker)) continue;
        const dynamics::RigidBody& body = state.bodies[blocker.index];
        Result<> done;
        if (!chassis.is_awake()) {
            if (body.is_awake()) done = world.set_velocity(blocker, {});
        } else {
            // After a teleport or a crash it must not race back to its place through whatever is there.
            const DTransform now = blocker_pose(vehicle, index, chassis.pose);
            if (chassis.teleported || distance(now.position, body.pose.position) > vehicle.def.wheels[index].radius)
                done = world.set_pose(blocker, now);
            if (done) done = world.move_kinematic(blocker, blocker_pose(vehicle, index, next));
        }
        if (!done) return done;
    }
    return {};
}

}  // namespace physcore::vehicle
