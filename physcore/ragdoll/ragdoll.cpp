#include "physcore/ragdoll/ragdoll.h"

#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/joint.h"
#include "physcore/ragdoll/joint_angles.h"
#include "physcore/ragdoll/skeleton_map.h"

#include <algorithm>
#include <limits>

namespace physcore {
namespace {

struct BodyVelocity {
    Vec3 linear;
    Vec3 angular;
};

BodyVelocity velocity_between(const DTransform& from, const DTransform& to, Vec3 center, double seconds) {
    return {to_float((to * to_double(center) - from * to_double(center)) / seconds),
            to_float(dynamics::rotation_vector(to.rotation * conjugate(from.rotation)) / seconds)};
}

/// A motor's spring is tuned to the two bodies that it joins, but it has a whole limb to swing.
JointKind motorised(const RagdollBody& body, const RagdollBody& parent, const LimbLoad& load, DQuat target,
                    const RagdollMotors& motors) {
    const double pair_mobility = 1 / inertia_about(body.mass, body.frame.position) +
                                 1 / inertia_about(parent.mass, body.frame_in_parent.position);
    const auto gain = static_cast<float>(std::sqrt(load.inertia * pair_mobility));
    const auto torque = static_cast<float>(motors.strength * load.torque);
    RagdollJoint joint = body.joint;
    if (auto* hinge = std::get_if<HingeJoint>(&joint)) {
        const AngleRange range = hinge->limit.value_or(AngleRange{-3.14159f, 3.14159f});
        hinge->friction = 0;
        hinge->motor = {
            .max_force = torque,
            .target = std::clamp(static_cast<float>(hinge_angles(*hinge, target).angle), range.low, range.high),
            .hertz = motors.hertz * gain,
            .damping_ratio = motors.damping_ratio * gain};
    } else if (auto* ball = std::get_if<SwingTwistJoint>(&joint)) {
        ball->friction = 0;
        ball->motor = {torque, to_float(normalize(target)), motors.hertz * gain, motors.damping_ratio * gain};
    }
    return to_kind(joint);
}

}  // namespace

Result<Ragdoll> Ragdoll::create(World& world, RagdollDef def, const AnimatedPose& pose, FilterWord filter,
                                std::uint64_t user_data) {
    if (const Result<> sound = check_ragdoll(def); !sound) return fail(sound.error());
    Ragdoll ragdoll;
    ragdoll.cooked_ = def.bodies;
    ragdoll.def_ = std::move(def);
    const Result<std::vector<DTransform>> poses = ragdoll.body_poses(pose);
    if (!poses) return fail(poses.error());
    ragdoll.remember(pose);

    Result<> done;
    for (std::size_t index = 0; done && index < poses->size(); ++index) {
        const RagdollBody& body = ragdoll.cooked_[index];
        done = world
                   .add_body({.shape = body.shape,
                              .pose = (*poses)[index],
                              .mass = body.mass,
                              .material = body.material,
                              .linear_drag = ragdoll.def_.drag,
                              .angular_drag = ragdoll.def_.drag,
                              .filter = filter,
                              .user_data = user_data})
                   .map([&](BodyId id) { ragdoll.bodies_.push_back(id); });
    }
    for (const auto& [a, b] : ragdoll.def_.ignored_pairs) {
        if (done) done = world.set_collides(ragdoll.bodies_[a], ragdoll.bodies_[b], false);
    }
    if (done) done = ragdoll.seat_joints(world, *poses);
    if (done) return ragdoll;
    (void)ragdoll.remove(world);
    return fail(done.error());
}

Result<> Ragdoll::remove(World& world) {
    for (const BodyId body : bodies_) {
        if (!world.contains(body)) continue;
        if (auto removed = world.remove_body(body); !removed) return removed;
    }
    return {};
}

Result<std::vector<DTransform>> Ragdoll::body_poses(const AnimatedPose& pose) const {
    std::vector<Transform> bodies;
    bodies.reserve(def_.bodies.size());
    for (const RagdollBody& body : def_.bodies) bodies.push_back(body.bind);
    const Result<> mapped =
        dynamics::all_of({dynamics::check_pose("the placement", pose.placement),
                          pose.bones.empty() ? Result<>{} : bones_to_bodies(def_, pose.bones, bodies)});
    if (!mapped) return fail(mapped.error());
    std::vector<DTransform> placed;
    placed.reserve(bodies.size());
    for (const Transform& body : bodies) {
        placed.push_back(dynamics::normalized(dynamics::normalized(pose.placement) * to_double(body)));
    }
    return placed;
}

Result<std::vector<DTransform>> Ragdoll::present_poses(const World& world) const {
    std::vector<DTransform> poses;
    for (const BodyId body : bodies_) {
        const Result<BodyState> state = world.state(body);
        if (!state) return fail(state.error());
        poses.push_back(state->pose);
    }
    return poses;
}

void Ragdoll::remember(const AnimatedPose& pose) { last_animated_.assign(pose.bones.begin(), pose.bones.end()); }

/// Remakes the joints: seated on `poses`, where the bodies must be, or as they were cooked if that is empty.
Result<> Ragdoll::seat_joints(World& world, std::span<const DTransform> poses) {
    const Result<std::vector<DTransform>> present = present_poses(world);
    if (!present) return fail(present.error());
    joints_.resize(bodies_.size());
    for (std::size_t index = 1; index < bodies_.size(); ++index) {
        RagdollBody& body = def_.bodies[index] = cooked_[index];
        if (!poses.empty()) seat_joint(body, poses[body.parent], poses[index]);
        const Result<JointId> joint =
            world.add_joint({.body_a = bodies_[body.parent],
                             .body_b = bodies_[index],
                             .kind = to_kind(body.joint),
                             .frame = (*present)[body.parent] * to_double(body.frame_in_parent),
                             .frame_b = (*present)[index] * to_double(body.frame)});
        if (!joint) return fail(joint.error());
        if (world.contains(joints_[index])) (void)world.remove_joint(joints_[index]);
        joints_[index] = *joint;
    }
    return {};
}

Result<> Ragdoll::set_mode(World& world, Mode mode) {
    if (const auto present = present_poses(world); !present) return fail(present.error());
    const auto motion_in = [](Mode of, std::size_t body) {
        return of == Mode::kKinematic || (of == Mode::kPinnedMotors && body == 0) ? Motion::kKinematic
                                                                                  : Motion::kDynamic;
    };
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
        if (motion_in(mode, index) == motion_in(mode_, index)) continue;
        BodyDef body = *world.definition(bodies_[index]);
        // A kinematic body's velocity is that of its origin, and a dynamic one's that of its centre of mass.
        const Vec3 lever = rotate(to_float(body.pose.rotation), def_.bodies[index].mass.center);
        body.motion = motion_in(mode, index);
        body.linear_velocity += cross(body.angular_velocity, body.motion == Motion::kDynamic ? lever : -lever);
        body.awake = true;
        if (auto done = world.redefine(bodies_[index], body); !done) return done;
    }
    mode_ = mode;
    return {};
}

Result<> Ragdoll::drive_kinematic(World& world, const AnimatedPose& target) {
    const Result<std::vector<DTransform>> poses = body_poses(target);
    if (!poses) return fail(poses.error());
    Result<> done = set_mode(world, Mode::kKinematic);
    for (std::size_t body = 0; done && body < bodies_.size(); ++body) {
        done = world.move_kinematic(bodies_[body], (*poses)[body]);
    }
    if (done) remember(target);
    return done;
}

Result<> Ragdoll::drive_motors(World& world, const AnimatedPose& target, const RagdollMotors& motors) {
    constexpr double kLeast = std::numeric_limits<float>::min();
    const Result<std::vector<DTransform>> poses = body_poses(target);
    if (!poses) return fail(poses.error());
    const bool was_driven = mode_ == Mode::kMotors || mode_ == Mode::kPinnedMotors;
    Result<> done = dynamics::all_of({dynamics::check_range("the motors' strength", motors.strength, kLeast, 1e6),
                                      dynamics::check_range("the motors' frequency", motors.hertz, kLeast, 1e3),
                                      dynamics::check_range("the motors' damping", motors.damping_ratio, 0, 1e2)});
    if (done) done = set_mode(world, motors.pin_root ? Mode::kPinnedMotors : Mode::kMotors);
    if (done && !was_driven) done = seat_joints(world, {});
    if (done && motors.pin_root) done = world.move_kinematic(bodies_[0], poses->front());
    const std::vector<LimbLoad> loads = limb_loads(def_);
    for (std::size_t index = 1; done && index < bodies_.size(); ++index) {
        const RagdollBody& body = def_.bodies[index];
        const DQuat wanted = relative_frame(body, (*poses)[body.parent], (*poses)[index]).rotation;
        done = world.set_joint(joints_[index], motorised(body, def_.bodies[body.parent], loads[index], wanted, motors));
    }
    if (done) remember(target);
    return done;
}

Result<> Ragdoll::hand_over(World& world, const AnimatedPose& previous, const AnimatedPose& current, float seconds) {
    const Result<std::vector<DTransform>> before = body_poses(previous);
    const Result<std::vector<DTransform>> now = body_poses(current);
    if (!before || !now) return fail(before ? now.error() : before.error());
    Result<> done = dynamics::check_range("the time between the poses", seconds, 1e-6, 1e3);
    std::vector<BodyVelocity> velocities;
    for (std::size_t body = 0; done && body < bodies_.size(); ++body) {
        velocities.push_back(velocity_between((*before)[body], (*now)[body], def_.bodies[body].mass.center, seconds));
        done = dynamics::check_velocity(velocities.back().linear, velocities.back().angular);
    }
    if (done) done = set_mode(world, Mode::kLimp);
    for (std::size_t body = 0; done && body < bodies_.size(); ++body) {
        done = world.set_pose(bodies_[body], (*now)[body]);
        if (done) done = world.set_velocity(bodies_[body], velocities[body].linear, velocities[body].angular);
    }
    if (!done) return done;
    remember(current);
    return seat_joints(world, *now);
}

Result<> Ragdoll::go_limp(World& world) {
    if (mode_ == Mode::kLimp) return present_poses(world).map([](const auto& /*poses*/) {});
    return set_mode(world, Mode::kLimp).and_then([&] { return seat_joints(world, *present_poses(world)); });
}

Result<> Ragdoll::read_pose(const World& world, const DTransform& placement, std::span<Transform> bones,
                            float fraction) const {
    if (auto sound = dynamics::check_pose("the placement", placement); !sound) return sound;
    const DTransform to_model = inverse(dynamics::normalized(placement));
    std::vector<Transform> bodies;
    for (const BodyId body : bodies_) {
        const Result<DTransform> pose = world.interpolated_pose(body, fraction);
        if (!pose) return fail(pose.error());
        bodies.push_back(to_float(to_model * *pose));
    }
    return bodies_to_bones(def_, bodies, bones, last_animated_);
}

}  // namespace physcore
