#include "formats/export/assembly/assembly.h"

namespace formats::exporting {
namespace {

Drive spring_to(double target, double hertz, double damping_ratio, double inertia, double max_force) {
    const double rate = 2 * physcore::trig::kPi * hertz;
    return {inertia * rate * rate, 2 * damping_ratio * inertia * rate, target, 0, max_force};
}

Freedom turning(const std::optional<physcore::AngleRange>& range, float friction) {
    Freedom freedom = range ? Freedom{range->low, range->high} : kFree;
    freedom.friction = friction;
    return freedom;
}

Freedom hinge_freedom(const physcore::HingeJoint& hinge, double inertia) {
    Freedom freedom = turning(hinge.limit, hinge.friction);
    const physcore::Motor& motor = hinge.motor;
    if (motor.max_force <= 0) return freedom;
    Drive drive = spring_to(motor.target.value_or(0), motor.hertz, motor.damping_ratio, inertia, motor.max_force);
    if (!motor.target) {
        drive.stiffness = 0;
        drive.speed = motor.speed;
    }
    freedom.drive = drive;
    return freedom;
}

void set_shoulder(AssemblyJoint& joint, const physcore::SwingTwistJoint& shoulder, double inertia) {
    joint.cone = true;
    joint.angular = {turning(shoulder.twist_limit, shoulder.friction),
                     turning(physcore::AngleRange{-shoulder.max_swing_y, shoulder.max_swing_y}, shoulder.friction),
                     turning(physcore::AngleRange{-shoulder.max_swing_z, shoulder.max_swing_z}, shoulder.friction)};
    const physcore::RotationMotor& motor = shoulder.motor;
    if (motor.max_torque <= 0) return;
    const DVec3 targets = turns_of(to_double(motor.target));
    for (int axis = 0; axis < 3; ++axis) {
        joint.angular[axis].drive =
            spring_to(targets[axis], motor.hertz, motor.damping_ratio, inertia, motor.max_torque);
    }
}

}  // namespace

/// The roll is taken from what the yaw leaves, so that it stays exact where the pitch is a right angle and the yaw is
/// arbitrary.
DVec3 turns_of(DQuat rotation) {
    namespace trig = physcore::trig;
    const DMat3 m = to_matrix(rotation);
    const double yaw = trig::atan2(m.x.y, m.x.x);
    const DMat3 rest = to_matrix(axis_angle(DVec3{0, 0, 1}, -yaw)) * m;
    return {trig::atan2(-rest.z.y, rest.y.y), trig::atan2(-rest.x.z, rest.x.x), yaw};
}

void set_freedoms(AssemblyJoint& joint, const physcore::JointKind& kind, double inertia) {
    joint.linear = joint.angular = {};
    joint.cone = false;
    if (const auto* point = std::get_if<physcore::PointJoint>(&kind)) joint.angular.fill(turning({}, point->friction));
    if (const auto* hinge = std::get_if<physcore::HingeJoint>(&kind)) joint.angular[0] = hinge_freedom(*hinge, inertia);
    if (const auto* shoulder = std::get_if<physcore::SwingTwistJoint>(&kind)) set_shoulder(joint, *shoulder, inertia);
}

}  // namespace formats::exporting
