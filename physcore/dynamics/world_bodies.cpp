// The part of `World` that adds, changes and pushes bodies.

#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/pairs.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"
#include "physcore/world.h"

#include <limits>

namespace physcore {

using namespace dynamics;

namespace {

constexpr double kAnyFloat = std::numeric_limits<float>::max();

bool is_moving(const RigidBody& body) { return body.linear_velocity != Vec3{} || body.angular_velocity != Vec3{}; }

void wake_body(WorldState& world, std::uint32_t index) {
    if (world.bodies[index].motion == Motion::kKinematic && is_moving(world.bodies[index]))
        set_awake(world, index, true);
    wake_island(world, index);
}

void enter(WorldState& world, std::uint32_t index, const BodyDef& def) {
    RigidBody& body = world.bodies[index];
    body.define(def);
    body.moved_tick = 0;
    body.fat_box = body.box;
    if (def.motion != Motion::kStatic) body.fat_box = body.box.grown((kContactMargin + kBoxMargin) * body.size());
    world.broad_phase->add(index, body.fat_box, def.motion == Motion::kStatic);
    world.disturbed.push_back(world.bodies.id(index));
    if (def.awake || is_moving(body) || !def.can_sleep || !world.def.sleep) wake_body(world, index);
}

void leave(WorldState& world, std::uint32_t index) {
    wake_neighbours(world, index);
    const std::vector<ContactLink>& links = world.bodies[index].contacts;
    while (!links.empty()) remove_contact(world, links.back().contact);
    set_awake(world, index, false);
    world.broad_phase->remove(index);
}

/// An impulse, or a force, and its moment about the centre of mass.
struct Push {
    Vec3 linear;
    Vec3 angular;
};

Result<Push> resolve_push(const WorldState& world, BodyId body, const Push& push, const std::optional<DVec3>& point) {
    return all_of({check_changeable(world, body), check_length("the force or impulse", push.linear, kAnyFloat),
                   check_length("the torque or angular impulse", push.angular, kAnyFloat),
                   check_point("the point", point.value_or(DVec3{}))})
        .map([&] {
            if (!point) return push;
            return Push{push.linear, to_float(cross(*point - world.bodies[body.index].center, to_double(push.linear)))};
        });
}

Result<> add_force(WorldState& world, BodyId id, const Push& push, const std::optional<DVec3>& point) {
    return resolve_push(world, id, push, point).and_then([&](const Push& added) -> Result<> {
        RigidBody& body = world.bodies[id.index];
        if (!body.is_dynamic() || (added.linear == Vec3{} && added.angular == Vec3{})) return {};
        const Vec3 force = body.force + added.linear;
        const Vec3 torque = body.torque + added.angular;
        const float dt = world.times.tick;
        return all_of(
                   {check_length("the speed that the force gives", multiply(body.inverse_mass, force * dt), kMaxSpeed),
                    check_length("the spin that the torque gives", body.inverse_inertia() * (torque * dt), kMaxSpin)})
            .map([&] {
                body.force = force;
                body.torque = torque;
                wake_island(world, id.index);
            });
    });
}

Result<> add_impulse(WorldState& world, BodyId id, const Push& push, const std::optional<DVec3>& point) {
    return resolve_push(world, id, push, point).and_then([&](const Push& added) -> Result<> {
        RigidBody& body = world.bodies[id.index];
        if (!body.is_dynamic() || (added.linear == Vec3{} && added.angular == Vec3{})) return {};
        const Vec3 linear = body.linear_velocity + multiply(body.inverse_mass, added.linear);
        const Vec3 angular = body.angular_velocity + body.inverse_inertia() * added.angular;
        return check_velocity(linear, angular).map([&] {
            body.set_velocity(linear, angular);
            wake_island(world, id.index);
        });
    });
}

}  // namespace

Result<BodyId> World::add_body(const BodyDef& def) {
    return check_idle(*state_).and_then([&] { return complete_body_def(def); }).map([&](const BodyDef& complete) {
        const std::uint32_t index = state_->bodies.add({});
        enter(*state_, index, complete);
        return state_->bodies.id(index);
    });
}

Result<> World::remove_body(BodyId body) {
    return check_changeable(*state_, body).map([&] {
        const std::vector<std::uint32_t>& joints = state_->bodies[body.index].joints;
        while (!joints.empty()) dynamics::remove_joint(*state_, joints.back());
        leave(*state_, body.index);
        state_->bodies.remove(body.index);
    });
}

Result<> World::redefine(BodyId body, const BodyDef& def) {
    return check_changeable(*state_, body)
        .and_then([&] { return complete_body_def(def); })
        .map([&](const BodyDef& complete) {
            leave(*state_, body.index);
            enter(*state_, body.index, complete);
            state_->bodies[body.index].teleported = true;
            wake_island(*state_, body.index);
        });
}

bool World::contains(BodyId body) const { return state_->bodies.contains(body); }

Result<BodyState> World::state(BodyId body) const {
    return check_handle(*state_, body).map([&] {
        const RigidBody& found = state_->bodies[body.index];
        return BodyState{found.pose, found.center, found.linear_velocity, found.angular_velocity, found.is_awake()};
    });
}

Result<BodyDef> World::definition(BodyId body) const {
    return check_handle(*state_, body).map([&] {
        const RigidBody& found = state_->bodies[body.index];
        BodyDef def = found.def;
        def.pose = found.pose;
        def.linear_velocity = found.linear_velocity;
        def.angular_velocity = found.angular_velocity;
        def.awake = found.is_awake() || !found.is_dynamic();
        return def;
    });
}

Result<DTransform> World::interpolated_pose(BodyId body, float fraction) const {
    return all_of({check_handle(*state_, body), check_range("the fraction", fraction, 0, 1)}).map([&] {
        const RigidBody& found = state_->bodies[body.index];
        if (found.moved_tick == 0 || found.moved_tick != state_->tick || fraction == 1) return found.pose;

        // It is the centre of mass that flies straight.
        const DVec3 local_center = to_double(found.local_center);
        const DVec3 center = lerp(found.previous_pose * local_center, found.center, fraction);
        const DVec3 turn = rotation_vector(found.pose.rotation * conjugate(found.previous_pose.rotation));
        const DQuat rotation = axis_angle(normalize(turn), length(turn) * fraction) * found.previous_pose.rotation;
        return DTransform{center - rotate(rotation, local_center), rotation};
    });
}

Result<> World::set_pose(BodyId body, const DTransform& pose) {
    return all_of({check_changeable(*state_, body), check_pose("the position", pose)}).map([&] {
        RigidBody& moved = state_->bodies[body.index];
        wake_neighbours(*state_, body.index);
        wake_island(*state_, body.index);
        for (const ContactLink& link : moved.contacts) {
            Contact& contact = state_->contacts[link.contact];
            contact.margin = -1;
            contact.cache = {};
        }
        moved.place(normalized(pose));
        moved.moved_tick = 0;
        moved.last_movement = {};
        if (!std::exchange(moved.teleported, true)) state_->disturbed.push_back(body);
        fit_box(*state_, body.index, moved.box);
    });
}

Result<> World::set_velocity(BodyId body, Vec3 linear, Vec3 angular) {
    return all_of({check_changeable(*state_, body), check_velocity(linear, angular)}).and_then([&]() -> Result<> {
        if (state_->bodies[body.index].motion == Motion::kStatic) return fail("a static body cannot have a velocity");
        state_->bodies[body.index].set_velocity(linear, angular);
        wake_body(*state_, body.index);
        return {};
    });
}

Result<> World::move_kinematic(BodyId body, const DTransform& target) {
    return all_of({check_changeable(*state_, body), check_pose("the target", target)}).and_then([&]() -> Result<> {
        const RigidBody& moved = state_->bodies[body.index];
        if (moved.motion != Motion::kKinematic) return fail("only a kinematic body can be moved to a target");
        const double rate = state_->def.hertz;
        const DVec3 turn = rotation_vector(normalize(target.rotation) * conjugate(moved.pose.rotation));
        return set_velocity(body, to_float((target.position - moved.pose.position) * rate), to_float(turn * rate));
    });
}

Result<> World::wake(BodyId body) {
    return check_changeable(*state_, body).map([&] { wake_island(*state_, body.index); });
}

Result<> World::apply_force(BodyId body, Vec3 force, std::optional<DVec3> point) {
    return add_force(*state_, body, {.linear = force}, point);
}

Result<> World::apply_torque(BodyId body, Vec3 torque) { return add_force(*state_, body, {.angular = torque}, {}); }

Result<> World::apply_impulse(BodyId body, Vec3 impulse, std::optional<DVec3> point) {
    return add_impulse(*state_, body, {.linear = impulse}, point);
}

Result<> World::apply_angular_impulse(BodyId body, Vec3 impulse) {
    return add_impulse(*state_, body, {.angular = impulse}, {});
}

}  // namespace physcore
