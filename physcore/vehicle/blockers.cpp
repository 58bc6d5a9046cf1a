// A blocker matters only while something that moves is near it. Until then it is dormant: out of the world's tick, and
// put where it belongs by hand, inside a roomy box in the broad phase that seldom has to move. Queries still meet it.
// Whatever enters that box gets a contact with it, and from then on it moves as any kinematic body does.

#include "physcore/dynamics/islands.h"
#include "physcore/vehicle/vehicle_data.h"

namespace physcore::vehicle {
namespace {

using dynamics::RigidBody;

/// A blocker has no give, so it must stay clear of what the wheel rolls on. A share of the radius.
constexpr float kBlockerRadius = 0.85f;
constexpr int kBlockerSides = 12;

/// A dormant blocker's box holds this many ticks of its travel, up to so many of its radii, and a share of that to all
/// sides for turning.
constexpr float kRoomTicks = 40;
constexpr float kMostRoom = 24;
constexpr float kTurningRoom = 0.2f;

/// The box moves on while it still holds this many ticks, so that what lies ahead is paired before it is reached.
constexpr float kWarningTicks = 3;

/// How often a blocker that is awake looks whether it has room again.
constexpr std::uint64_t kLookTicks = 16;

/// It does not spin, or it would throw what it touches.
DTransform blocker_pose(const VehicleData& vehicle, std::size_t index, const DTransform& chassis) {
    const VehicleDef& def = vehicle.def;
    const Transform local{def.wheels[index].center + def.up * vehicle.states[index].travel,
                          vehicle.wheels[index].steering * vehicle.facing};
    return chassis * to_double(local);
}

/// Where the chassis will be after the tick, by the velocities that the wheels were solved for.
DTransform next_chassis_pose(const VehicleData& vehicle, const RigidBody& chassis, double tick) {
    const DVec3 half_turn = to_double(chassis.angular_velocity + vehicle.end_spin) * (tick / 4);
    const DQuat rotation = normalize(DQuat{half_turn.x, half_turn.y, half_turn.z, 1} * chassis.pose.rotation);
    const DVec3 center = chassis.center + to_double(chassis.linear_velocity + vehicle.end_velocity) * (tick / 2);
    return {center - rotate(rotation, to_double(chassis.local_center)), rotation};
}

bool box_holds(const RigidBody& blocker, DVec3 place) {
    const DVec3 room = min(place - to_double(blocker.fat_box.low), to_double(blocker.fat_box.high) - place);
    return std::min({room.x, room.y, room.z}) >= blocker.radius;
}

/// `shift` is its travel in this tick.
Aabb roomy_box(const RigidBody& blocker, DVec3 shift) {
    const double travel = length(shift);
    const double ticks =
        std::clamp<double>(kMostRoom * blocker.radius / std::max(travel, 1e-30), 2 * kWarningTicks, kRoomTicks);
    DAabb path;
    path.add(blocker.center);
    path.add(blocker.center + shift * ticks);
    return round_outward(path.grown(1.5 * blocker.radius + kTurningRoom * ticks * travel));
}

void set_box(dynamics::WorldState& world, std::uint32_t blocker, const Aabb& box) {
    world.bodies[blocker].box = world.bodies[blocker].fat_box = box;
    world.broad_phase->move(blocker, box);
}

/// Takes a blocker out of the tick if its roomy box would hold nothing that it could have a contact with.
bool fall_dormant(dynamics::WorldState& world, std::uint32_t blocker, DVec3 shift) {
    const RigidBody& body = world.bodies[blocker];
    const Aabb box = roomy_box(body, shift);
    const auto is_idle = [&](ProxyId other) {
        return other == body.def.owner.index || !(world.bodies[other].is_dynamic() || world.bodies[other].def.trigger);
    };
    if (!world.broad_phase->overlap(box, is_idle)) return false;
    dynamics::set_awake(world, blocker, false);
    set_box(world, blocker, box);
    return true;
}

/// Puts a blocker at its target without the world's help. False if it has to move through the tick instead.
bool move_dormant(dynamics::WorldState& world, std::uint32_t blocker, const DTransform& target, Vec3 spin) {
    RigidBody& body = world.bodies[blocker];
    if (!body.contacts.empty() || !body.joints.empty()) return false;
    const DVec3 shift = target.position - body.center;
    if (body.is_awake() && (world.tick % kLookTicks != 1 || !fall_dormant(world, blocker, shift))) return false;
    if (!box_holds(body, target.position)) return false;
    if (!box_holds(body, body.center + shift * double{kWarningTicks})) set_box(world, blocker, roomy_box(body, shift));

    body.previous_pose = body.pose;
    body.moved_tick = world.tick + 1;
    body.pose = target;
    body.center = target.position;
    body.linear_velocity = to_float(shift) * world.def.hertz;
    body.angular_velocity = spin;
    body.last_movement = {to_float(shift)};
    return true;
}

}  // namespace

Result<> add_blockers(VehicleData& vehicle, World& world) {
    const RigidBody& chassis = world.data().bodies[vehicle.chassis.index];
    vehicle.facing = to_quaternion(Mat3{vehicle.left, vehicle.def.up, vehicle.def.forward});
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
    dynamics::WorldState& state = world.data();
    const RigidBody& chassis = state.bodies[vehicle.chassis.index];
    const DTransform next = next_chassis_pose(vehicle, chassis, state.times.tick);
    for (std::size_t index = 0; index < vehicle.wheels.size(); ++index) {
        const BodyId blocker = vehicle.states[index].blocker;
        if (!state.bodies.contains(blocker)) continue;
        RigidBody& body = state.bodies[blocker.index];
        if (!chassis.is_awake()) {
            body.set_velocity({}, {});
            if (!body.is_awake()) body.last_movement = {};
            continue;
        }
        const DTransform target = blocker_pose(vehicle, index, next);
        if (!chassis.teleported && move_dormant(state, blocker.index, target, vehicle.end_spin)) continue;

        // After a teleport or a crash it must not race back to its place through whatever is there.
        const DTransform now = blocker_pose(vehicle, index, chassis.pose);
        Result<> done;
        if (chassis.teleported || distance(now.position, body.pose.position) > vehicle.def.wheels[index].radius) {
            done = world.set_pose(blocker, now);
        } else if (!body.is_awake()) {
            // Its box is tight again.
            body.place(body.pose);
        }
        if (done) done = world.move_kinematic(blocker, target);
        if (!done) return done;
    }
    return {};
}

}  // namespace physcore::vehicle
