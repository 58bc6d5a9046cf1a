// The part of `World` that adds, changes and measures joints.

#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/pairs.h"
#include "physcore/dynamics/world_state.h"
#include "physcore/world.h"

#include <limits>

namespace physcore {

using namespace dynamics;

namespace {

DTransform pose_of(const WorldState& world, std::uint32_t body) {
    return body != kNone ? world.bodies[body].pose : DTransform{};
}

Result<> check_joint_def(const WorldState& world, const JointDef& def) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    if (def.body_a == def.body_b) return fail("a joint needs two different bodies, or one body and the world");
    const auto check_end = [&](BodyId body) { return body ? check_handle(world, body) : Result<>{}; };
    return all_of({check_idle(world), check_end(def.body_a), check_end(def.body_b), check_pose("the frame", def.frame),
                   check_pose("B's frame", def.frame_b.value_or(def.frame)),
                   check_range("the break impulse", def.break_impulse, 0, kInfinity),
                   check_range("the angular break impulse", def.break_angular_impulse, 0, kInfinity)});
}

/// Checks the kind, and gives a distance joint without a length the present `distance`.
Result<JointKind> complete_kind(JointKind kind, double distance) {
    if (auto* rod = std::get_if<DistanceJoint>(&kind); rod != nullptr && !rod->length) {
        if (distance < kMinShapeSize) return fail("a distance joint needs a length, or its two frames apart");
        rod->length = static_cast<float>(distance);
    }
    return check_joint_kind(kind).map([&] { return kind; });
}

/// Equal for kinds that give the same rows.
std::array<bool, 4> row_options(const JointKind& kind) {
    if (const auto* hinge = std::get_if<HingeJoint>(&kind)) {
        return {hinge->motor.max_force > 0, hinge->friction > 0, hinge->limit.has_value()};
    }
    if (const auto* ball = std::get_if<SwingTwistJoint>(&kind)) {
        return {ball->motor.max_torque > 0, ball->friction > 0, ball->twist_limit.has_value()};
    }
    if (const auto* rod = std::get_if<DistanceJoint>(&kind)) {
        return {rod->motor.max_force > 0, rod->mode == DistanceMode::kRigid, rod->mode == DistanceMode::kSpring,
                rod->min_length > 0};
    }
    return {};
}

std::uint32_t link_joint(WorldState& world, const JointDef& def, const JointKind& kind) {
    const std::uint32_t a = def.body_a ? def.body_a.index : kNone;
    const std::uint32_t b = def.body_b ? def.body_b.index : kNone;
    const std::uint32_t index = world.joints.add({
        .body_a = a,
        .body_b = b,
        .frame_a = inverse(pose_of(world, a)) * normalized(def.frame),
        .frame_b = inverse(pose_of(world, b)) * normalized(def.frame_b.value_or(def.frame)),
        .kind = kind,
        .break_impulse = def.break_impulse,
        .break_angular_impulse = def.break_angular_impulse,
        .collide = def.collide,
    });
    for (const std::uint32_t body : {a, b}) {
        if (body != kNone) world.bodies[body].joints.push_back(index);
        wake_island(world, body);
    }
    if (a != kNone && b != kNone && !def.collide) {
        if (const std::uint32_t contact = find_contact(world, a, b); contact != kNone) remove_contact(world, contact);
    }
    return index;
}

}  // namespace

Result<JointId> World::add_joint(const JointDef& def) {
    return check_joint_def(*state_, def)
        .and_then([&] {
            return complete_kind(def.kind, distance(def.frame.position, def.frame_b.value_or(def.frame).position));
        })
        .map([&](const JointKind& kind) { return state_->joints.id(link_joint(*state_, def, kind)); });
}

Result<> World::remove_joint(JointId joint) {
    return check_changeable(*state_, joint).map([&] { dynamics::remove_joint(*state_, joint.index); });
}

bool World::contains(JointId joint) const { return state_->joints.contains(joint); }

Result<JointState> World::state(JointId joint) const {
    return check_handle(*state_, joint).map([&] {
        const Joint& found = state_->joints[joint.index];
        const DTransform a = pose_of(*state_, found.body_a) * found.frame_a;
        const DTransform b = pose_of(*state_, found.body_b) * found.frame_b;
        const DQuat rotation = conjugate(a.rotation) * b.rotation;
        const SwingTwist angles = split_swing_twist(rotation);
        return JointState{.distance = static_cast<float>(distance(a.position, b.position)),
                          .rotation = to_float(rotation),
                          .twist = static_cast<float>(angles.twist),
                          .swing = static_cast<float>(angles.swing),
                          .impulse = to_float(found.total_impulse),
                          .angular_impulse = to_float(found.total_angular_impulse)};
    });
}

Result<> World::set_joint(JointId joint, const JointKind& kind) {
    return check_changeable(*state_, joint)
        .and_then([&] { return complete_kind(kind, state(joint)->distance); })
        .map([&](const JointKind& complete) {
            Joint& changed = state_->joints[joint.index];
            if (complete.index() != changed.kind.index() || row_options(complete) != row_options(changed.kind)) {
                changed.lock_impulses = {};
                changed.bounded_impulses = {};
            }
            changed.kind = complete;
            wake_island(*state_, changed.body_a);
            wake_island(*state_, changed.body_b);
        });
}

Result<> World::set_collides(BodyId body_a, BodyId body_b, bool collides) {
    if (body_a == body_b) return fail("a pair needs two different bodies");
    return all_of({check_changeable(*state_, body_a), check_handle(*state_, body_b)}).map([&] {
        for (const auto& [body, other] : {std::array{body_a, body_b}, std::array{body_b, body_a}}) {
            std::vector<BodyId>& ignored = state_->bodies[body.index].ignored;
            std::erase_if(ignored, [&, named = other](BodyId known) { return known == named || !contains(known); });
            if (!collides) ignored.push_back(other);
            if (collides) state_->broad_phase->refresh(body.index);
            wake_island(*state_, body.index);
        }
        const std::uint32_t contact = find_contact(*state_, body_a.index, body_b.index);
        if (!collides && contact != kNone) remove_contact(*state_, contact);
    });
}

float World::tick_seconds() const { return state_->times.tick; }

}  // namespace physcore
