#pragma once

#include "physcore/handles.h"
#include "physcore/math/transform.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

namespace physcore {

/// Radians. `low <= high`, both between -pi and pi.
struct AngleRange {
    float low = 0;
    float high = 0;
};

/// Drives one degree of freedom. The units are a hinge's; for a distance read metres and newtons.
struct Motor {
    /// N m. 0 turns the motor off.
    float max_force = 0;

    /// The speed to keep, in rad/s, unless there is a `target`.
    float speed = 0;

    /// The angle to reach, as a damped spring would.
    std::optional<float> target;
    float hertz = 5;
    float damping_ratio = 1;
};

/// Holds the two frames' origins together, and lets them turn freely.
struct PointJoint {
    /// N m that resist turning.
    float friction = 0;
};

enum class DistanceMode : std::uint8_t {
    kRigid,
    /// No longer than the length.
    kRope,
    /// Pulls with `stiffness (distance - length) + damping speed`.
    kSpring,
};

/// Acts along the line between the two frames' origins.
struct DistanceJoint {
    DistanceMode mode = DistanceMode::kRigid;

    /// Metres, above 0. Unset, it is the distance when the joint is made.
    std::optional<float> length;

    /// Of a spring, in N/m and N s/m.
    float stiffness = 0;
    float damping = 0;

    /// How far a spring can be squeezed and stretched. Metres.
    float min_length = 0;
    float max_length = std::numeric_limits<float>::infinity();

    /// For a rope or a spring.
    Motor motor;
};

/// Turns about the frames' X axis only. The angle is B's frame's from A's, right-handed.
struct HingeJoint {
    std::optional<AngleRange> limit;
    Motor motor;

    /// N m that resist turning.
    float friction = 0;
};

/// Turns B's frame to `target` in A's frame, as a damped spring would.
struct RotationMotor {
    /// N m. 0 turns the motor off.
    float max_torque = 0;
    Quat target;
    float hertz = 5;
    float damping_ratio = 1;
};

/// A shoulder: B's X axis swings within an elliptical cone about A's, and B twists about its own X axis.
struct SwingTwistJoint {
    /// The largest swing about A's Y axis and about its Z axis. Radians, above 0 and up to pi.
    float max_swing_y = 0.785f;
    float max_swing_z = 0.785f;

    std::optional<AngleRange> twist_limit;
    RotationMotor motor;

    /// N m that resist turning.
    float friction = 0;
};

/// Holds the two frames together.
struct FixedJoint {};

using JointKind = std::variant<PointJoint, DistanceJoint, HingeJoint, SwingTwistJoint, FixedJoint>;

/// A frame at `anchor` whose X axis lies along `axis`.
inline DTransform joint_frame(DVec3 anchor, DVec3 axis = {1, 0, 0}) {
    // An axis without length gives a rotation that `add_joint` refuses.
    const DVec3 unit = normalize(axis);
    return {anchor, unit == DVec3{} ? DQuat{0, 0, 0, 0} : rotation_between(DVec3{1, 0, 0}, unit)};
}

struct JointDef {
    /// Leave either unset to join the other to the world.
    BodyId body_a;
    BodyId body_b;

    JointKind kind;

    /// In the world, with the bodies as they stand now. Each body then carries a copy.
    DTransform frame;

    /// B's copy, if it differs: the other end of a distance joint, or a joint made away from its zero angle.
    std::optional<DTransform> frame_b;

    /// The joint is removed when in one tick it passes more impulse than this. N s, and N m s.
    float break_impulse = std::numeric_limits<float>::infinity();
    float break_angular_impulse = std::numeric_limits<float>::infinity();

    /// Whether the two bodies still collide with each other.
    bool collide = false;
};

struct JointState {
    /// Between the frames' origins: a distance joint's length, and any other joint's error. Metres.
    float distance = 0;

    /// B's frame in A's.
    Quat rotation;

    /// That rotation as a twist about X, which is a hinge's angle, then a swing of X. Radians.
    float twist = 0;
    float swing = 0;

    /// What the joint gave B in its last tick, in the world's frame. N s, and N m s about the anchor.
    Vec3 impulse;
    Vec3 angular_impulse;
};

}  // namespace physcore
