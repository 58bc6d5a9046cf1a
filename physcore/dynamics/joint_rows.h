#pragma once

#include "physcore/dynamics/joint.h"

#include <array>
#include <cstdint>

namespace physcore::dynamics {

/// One degree of freedom, whose speed is `linear . (v_b - v_a) + arm_b . w_b - arm_a . w_a`.
struct Jacobian {
    DVec3 linear;
    DVec3 arm_a;
    DVec3 arm_b;

    /// `relative` is `v_b - v_a`.
    [[nodiscard]] double speed(DVec3 relative, DVec3 angular_a, DVec3 angular_b) const {
        return dot(linear, relative) + dot(arm_b, angular_b) - dot(arm_a, angular_a);
    }
};

/// A degree of freedom that a joint holds at zero.
struct LockRow {
    Jacobian jacobian;
    double error = 0;

    /// How the error would accelerate if the bodies kept their velocities.
    double curvature = 0;
};

enum class RowKind : std::uint8_t {
    /// Keeps `error` from going below zero.
    kLimit,
    /// Keeps `speed`: a motor, or friction.
    kSpeed,
    /// Takes `error` to zero with `stiffness` in N/m and `damping` in N s/m.
    kSpring,
    /// The same for each unit of the row's mass.
    kServo,
};

/// A degree of freedom whose impulse has bounds.
struct BoundedRow {
    Jacobian jacobian;
    RowKind kind = RowKind::kLimit;

    /// This row and the next two share `max_force`, as the length of a vector.
    bool starts_triple = false;

    double error = 0;
    double curvature = 0;
    double speed = 0;
    double stiffness = 0;
    double damping = 0;
    double max_force = 0;
};

/// One body's end of a joint, along the world's axes.
struct JointEnd {
    /// From the centre of mass to the frame's origin.
    DVec3 anchor;
    DQuat frame;
    DVec3 linear_velocity;
    DVec3 angular_velocity;
};

/// A joint as rows. One kind with one set of options always gives the same rows in the same order.
struct JointRows {
    int lock_count = 0;
    int bounded_count = 0;
    std::array<LockRow, kMaxLockRows> locks;
    std::array<BoundedRow, kMaxBoundedRows> bounded;
};

/// `gap` runs from A's frame's origin to B's.
void build_joint_rows(const JointKind& kind, const JointEnd& a, const JointEnd& b, DVec3 gap, JointRows& rows);

}  // namespace physcore::dynamics
