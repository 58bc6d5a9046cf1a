#include "physcore/dynamics/joint_rows.h"

#include <algorithm>
#include <limits>

namespace physcore::dynamics {
namespace {

constexpr std::array<DVec3, 3> kAxes{DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}};

/// Takes an angle within three half turns of zero to within one.
double wrap(double angle) {
    return angle > trig::kPi ? angle - 2 * trig::kPi : angle < -trig::kPi ? angle + 2 * trig::kPi : angle;
}

Jacobian about(DVec3 axis) { return {{}, axis, axis}; }

Jacobian reversed(const Jacobian& row) { return {-row.linear, -row.arm_a, -row.arm_b}; }

BoundedRow servo(const Jacobian& jacobian, double error, float hertz, float damping_ratio, float max_force) {
    const double omega = 2 * trig::kPi * hertz;
    return {.jacobian = jacobian,
            .kind = RowKind::kServo,
            .error = error,
            .stiffness = omega * omega,
            .damping = 2 * omega * damping_ratio,
            .max_force = max_force};
}

/// Limits come last, so that they have the last word over motors.
class RowBuilder {
public:
    RowBuilder(const JointEnd& a, const JointEnd& b, DVec3 gap, JointRows& rows)
        : a_(a),
          b_(b),
          gap_(gap),
          relative_(conjugate(a.frame) * b.frame),
          centripetal_(cross(b.angular_velocity, cross(b.angular_velocity, b.anchor)) -
                       cross(a.angular_velocity, cross(a.angular_velocity, a.anchor))),
          rows_(rows) {
        rows_.lock_count = rows_.bounded_count = 0;
    }

    void operator()(const PointJoint& joint) {
        lock_point();
        add_ball_friction(joint.friction);
    }

    void operator()(const FixedJoint& /*joint*/) {
        lock_point();
        const DVec3 error = relative_.xyz() * (relative_.w < 0 ? -2.0 : 2.0);
        for (int axis = 0; axis < 3; ++axis) lock({about(rotate(a_.frame, kAxes[axis])), error[axis]});
    }

    void operator()(const DistanceJoint& joint) {
        const double distance = length(gap_);
        const DVec3 direction = normalize(gap_, kAxes[0]);
        const Jacobian row = along(direction);
        const DVec3 velocity = b_.linear_velocity + cross(b_.angular_velocity, b_.anchor) - a_.linear_velocity -
                               cross(a_.angular_velocity, a_.anchor);
        const double orbit = length_squared(cross(velocity, direction)) / std::max<double>(distance, *joint.length);
        const double curvature = orbit + dot(direction, centripetal_);
        if (joint.mode == DistanceMode::kRigid) {
            lock({row, distance - *joint.length, curvature});
            return;
        }
        const bool spring = joint.mode == DistanceMode::kSpring;
        if (spring) {
            add({.jacobian = row,
                 .kind = RowKind::kSpring,
                 .error = distance - *joint.length,
                 .stiffness = joint.stiffness,
                 .damping = joint.damping,
                 .max_force = std::numeric_limits<double>::infinity()});
        }
        add_motor(row, joint.motor, distance - joint.motor.target.value_or(0));
        if (spring && joint.min_length > 0) add({.jacobian = row, .error = distance - joint.min_length});
        const float longest = spring ? joint.max_length : *joint.length;
        if (std::isfinite(longest)) {
            add({.jacobian = reversed(row), .error = longest - distance, .curvature = -curvature});
        }
    }

    void operator()(const HingeJoint& joint) {
        lock_point();
        const DVec3 tilt = cross(kAxes[0], rotate(relative_, kAxes[0]));
        for (int axis = 1; axis < 3; ++axis) lock({about(rotate(a_.frame, kAxes[axis])), tilt[axis]});

        const Jacobian row = about(rotate(a_.frame, kAxes[0]));
        const double angle = joint.limit || joint.motor.target ? twist_near(joint.limit) : 0;
        const double past_target = angle - joint.motor.target.value_or(0);

        // With a limit, the shorter way round may be barred.
        add_motor(row, joint.motor, joint.limit ? past_target : wrap(past_target));
        if (joint.friction > 0) add({.jacobian = row, .kind = RowKind::kSpeed, .max_force = joint.friction});
        if (joint.limit) add_range(row, angle, *joint.limit);
    }

    void operator()(const SwingTwistJoint& joint) {
        lock_point();
        add_rotation_motor(joint.motor);
        add_ball_friction(joint.friction);
        const DVec3 x_a = rotate(a_.frame, kAxes[0]);
        const DVec3 x_b = rotate(b_.frame, kAxes[0]);
        if (joint.twist_limit) {
            // Twist has no meaning when the axes oppose each other, and its row would grow without end there.
            const DVec3 axis = (x_a + x_b) / std::max(1 + dot(x_a, x_b), 0.05);
            add_range(about(axis), twist_near(joint.twist_limit), *joint.twist_limit);
        }
        add_cone(joint, x_b);
    }

private:
    [[nodiscard]] Jacobian along(DVec3 direction) const {
        return {direction, cross(a_.anchor, direction), cross(b_.anchor, direction)};
    }

    /// The twist, counted so that it jumps by a turn opposite the middle of the range.
    [[nodiscard]] double twist_near(const std::optional<AngleRange>& range) const {
        const double middle = range ? (range->low + range->high) / 2 : 0;
        return middle + wrap(wrap(2 * trig::atan2(relative_.x, relative_.w)) - middle);
    }

    void lock(const LockRow& row) { rows_.locks[rows_.lock_count++] = row; }
    void add(const BoundedRow& row) { rows_.bounded[rows_.bounded_count++] = row; }

    void lock_point() {
        for (int axis = 0; axis < 3; ++axis) lock({along(kAxes[axis]), gap_[axis], centripetal_[axis]});
    }

    void add_range(const Jacobian& row, double angle, AngleRange range) {
        add({.jacobian = row, .error = angle - range.low});
        add({.jacobian = reversed(row), .error = range.high - angle});
    }

    void add_motor(const Jacobian& row, const Motor& motor, double past_target) {
        if (motor.max_force == 0) return;
        if (motor.target) {
            add(servo(row, past_target, motor.hertz, motor.damping_ratio, motor.max_force));
        } else {
            add({.jacobian = row, .kind = RowKind::kSpeed, .speed = motor.speed, .max_force = motor.max_force});
        }
    }

    // A triple uses B's axes, which for a limb lie near its principal ones, so that its rows barely disturb each other.

    void add_ball_friction(float friction) {
        if (friction == 0) return;
        for (int axis = 0; axis < 3; ++axis) {
            add({.jacobian = about(rotate(b_.frame, kAxes[axis])),
                 .kind = RowKind::kSpeed,
                 .starts_triple = axis == 0,
                 .max_force = friction});
        }
    }

    void add_rotation_motor(const RotationMotor& motor) {
        if (motor.max_torque == 0) return;
        const DVec3 error = rotation_vector(conjugate(normalize(to_double(motor.target))) * relative_);
        for (int axis = 0; axis < 3; ++axis) {
            BoundedRow row = servo(about(rotate(b_.frame, kAxes[axis])), error[axis], motor.hertz, motor.damping_ratio,
                                   motor.max_torque);
            row.starts_triple = axis == 0;
            add(row);
        }
    }

    /// The swing's rotation vector stays within an ellipse. Moving round the cone changes the limit, so the row leans
    /// toward the ellipse's normal.
    void add_cone(const SwingTwistJoint& joint, DVec3 x_b) {
        const SwingTwist angles = split_swing_twist(relative_);
        const DVec3 u = angles.swing_axis;
        const double weight_y = 1 / (double{joint.max_swing_y} * joint.max_swing_y);
        const double weight_z = 1 / (double{joint.max_swing_z} * joint.max_swing_z);
        const double limit = 1 / std::sqrt(u.y * u.y * weight_y + u.z * u.z * weight_z);
        const double slope = -limit * limit * limit * u.y * u.z * (weight_z - weight_y);
        const double lean = slope == 0 ? 0 : slope / std::max(trig::sin(limit), 0.05);
        const DVec3 axis = rotate(a_.frame, u);
        add({.jacobian = about(cross(x_b, axis) * lean - axis), .error = limit - angles.swing});
    }

    const JointEnd& a_;
    const JointEnd& b_;
    DVec3 gap_;

    /// B's frame in A's.
    DQuat relative_;

    /// The acceleration of B's anchor against A's from spin alone.
    DVec3 centripetal_;
    JointRows& rows_;
};

}  // namespace

SwingTwist split_swing_twist(DQuat rotation) {
    const DVec3 x = rotate(rotation, kAxes[0]);
    const DVec3 axis = cross(kAxes[0], x);
    return {wrap(2 * trig::atan2(rotation.x, rotation.w)), trig::atan2(length(axis), x.x), normalize(axis, kAxes[1])};
}

DVec3 rotation_vector(DQuat rotation) {
    return normalize(rotation.xyz()) * wrap(2 * trig::atan2(length(rotation.xyz()), rotation.w));
}

void build_joint_rows(const JointKind& kind, const JointEnd& a, const JointEnd& b, DVec3 gap, JointRows& rows) {
    std::visit(RowBuilder(a, b, gap, rows), kind);
}

}  // namespace physcore::dynamics
