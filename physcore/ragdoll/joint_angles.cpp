#include "physcore/ragdoll/joint_angles.h"

#include "physcore/dynamics/joint.h"

#include <algorithm>

namespace physcore {
namespace {

constexpr double kEarthGravity = 9.81;

double near_middle(double angle, const std::optional<AngleRange>& range) {
    const double away = angle - (range ? (range->low + range->high) / 2 : 0);
    return away > trig::kPi ? angle - 2 * trig::kPi : away < -trig::kPi ? angle + 2 * trig::kPi : angle;
}

float past(double angle, const std::optional<AngleRange>& range) {
    return range ? static_cast<float>(angle - std::clamp<double>(angle, range->low, range->high)) : 0;
}

void widen_to_hold(std::optional<AngleRange>& range, double angle) {
    if (!range) return;
    if (std::abs(angle) > trig::kPi) {
        range.reset();
        return;
    }
    range = {std::min(range->low, static_cast<float>(angle)), std::max(range->high, static_cast<float>(angle))};
}

}  // namespace

HingeAngles hinge_angles(const HingeJoint& hinge, DQuat relative) {
    const DVec3 along = rotate(relative, DVec3{0, 1, 0});
    return {near_middle(trig::atan2(along.z, along.y), hinge.limit),
            trig::atan2(along.x, std::sqrt(along.y * along.y + along.z * along.z))};
}

BallAngles ball_angles(const SwingTwistJoint& ball, DQuat relative) {
    const dynamics::SwingTwist split = dynamics::split_swing_twist(relative);
    const DVec3 swing = split.swing_axis * split.swing;
    return {near_middle(split.twist, ball.twist_limit), swing.y, swing.z,
            length(DVec3{0, swing.y / ball.max_swing_y, swing.z / ball.max_swing_z})};
}

DTransform relative_frame(const RagdollBody& body, const DTransform& parent_pose, const DTransform& pose) {
    return inverse(parent_pose * to_double(body.frame_in_parent)) * (pose * to_double(body.frame));
}

JointReading read_joint(const RagdollBody& body, const Transform& parent_pose, const Transform& pose) {
    const DTransform relative = relative_frame(body, to_double(parent_pose), to_double(pose));
    JointReading reading{.gap = static_cast<float>(length(relative.position))};
    if (const auto* hinge = std::get_if<HingeJoint>(&body.joint)) {
        const HingeAngles angles = hinge_angles(*hinge, relative.rotation);
        reading.angle = static_cast<float>(angles.angle);
        reading.past_range = past(angles.angle, hinge->limit);
        reading.past_swing = static_cast<float>(std::abs(angles.lean));
    } else if (const auto* ball = std::get_if<SwingTwistJoint>(&body.joint)) {
        const BallAngles angles = ball_angles(*ball, relative.rotation);
        const double swing = length(DVec3{0, angles.swing_y, angles.swing_z});
        reading.angle = static_cast<float>(angles.twist);
        reading.past_range = past(angles.twist, ball->twist_limit);
        reading.past_swing = angles.cone_share > 1 ? static_cast<float>(swing - swing / angles.cone_share) : 0;
    } else {
        reading.past_swing = static_cast<float>(length(dynamics::rotation_vector(relative.rotation)));
    }
    return reading;
}

void widen_limits(RagdollJoint& joint, DQuat relative) {
    if (auto* hinge = std::get_if<HingeJoint>(&joint))
        widen_to_hold(hinge->limit, hinge_angles(*hinge, relative).angle);
    auto* ball = std::get_if<SwingTwistJoint>(&joint);
    if (ball == nullptr) return;
    widen_to_hold(ball->twist_limit, ball_angles(*ball, relative).twist);
    // A half angle cannot pass a half turn, so the narrower one may have to grow again.
    for (double share; (share = ball_angles(*ball, relative).cone_share) > 1.0001;) {
        for (float* half_angle : {&ball->max_swing_y, &ball->max_swing_z}) {
            *half_angle = static_cast<float>(std::min(*half_angle * share * 1.001, trig::kPi));
        }
    }
}

void seat_joint(RagdollBody& body, const DTransform& parent_pose, const DTransform& pose) {
    const DQuat relative = relative_frame(body, parent_pose, pose).rotation;
    body.frame_in_parent.position = to_float(inverse(parent_pose) * (pose * to_double(body.frame.position)));
    widen_limits(body.joint, relative);
    if (std::holds_alternative<SwingTwistJoint>(body.joint)) return;
    const auto* hinge = std::get_if<HingeJoint>(&body.joint);
    const DQuat allowed = hinge != nullptr ? axis_angle(DVec3{1, 0, 0}, hinge_angles(*hinge, relative).angle) : DQuat{};
    // The child's frame takes up what the joint does not allow, such as a forearm's roll.
    body.frame.rotation = to_float(normalize(to_double(body.frame.rotation) * conjugate(relative) * allowed));
}

JointKind to_kind(const RagdollJoint& joint) {
    return std::visit([](const auto& kind) { return JointKind(kind); }, joint);
}

double inertia_about(const MassProperties& mass, Vec3 point) {
    return (double{mass.inertia.x.x} + mass.inertia.y.y + mass.inertia.z.z) / 3 +
           double{mass.mass} * length_squared(mass.center - point);
}

std::vector<LimbLoad> limb_loads(const RagdollDef& def) {
    std::vector<LimbLoad> loads(def.bodies.size());
    for (const RagdollBody& body : def.bodies) {
        for (int above = static_cast<int>(&body - def.bodies.data()); above > 0; above = def.bodies[above].parent) {
            const RagdollBody& carrier = def.bodies[above];
            const Vec3 pivot = inverse(body.bind) * (carrier.bind * carrier.frame.position);
            const double inertia = inertia_about(body.mass, pivot);
            loads[above].inertia += inertia;
            // The radius of gyration is a lever that is never zero, even for a body centred on its joint.
            loads[above].torque += kEarthGravity * std::sqrt(inertia * body.mass.mass);
        }
    }
    return loads;
}

}  // namespace physcore
