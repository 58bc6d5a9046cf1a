#pragma once

#include "physcore/dynamics/slots.h"
#include "physcore/joints.h"

#include <array>
#include <cstdint>

namespace physcore::dynamics {

inline constexpr int kMaxLockRows = 6;
inline constexpr int kMaxBoundedRows = 9;

struct Joint {
    /// `kNone` stands for the world.
    std::uint32_t body_a = kNone;
    std::uint32_t body_b = kNone;

    /// Each in its body's frame.
    DTransform frame_a;
    DTransform frame_b;

    /// A distance joint's length is filled in.
    JointKind kind;

    float break_impulse = 0;
    float break_angular_impulse = 0;
    bool collide = false;

    /// Of each row in the last substep, to start the next from. The locked rows' leave out what comes with the others.
    std::array<double, kMaxLockRows> lock_impulses{};
    std::array<double, kMaxBoundedRows> bounded_impulses{};

    /// What B was given in the whole last tick.
    DVec3 total_impulse;
    DVec3 total_angular_impulse;

    [[nodiscard]] std::uint32_t other_body(std::uint32_t body) const { return body == body_a ? body_b : body_a; }
};

/// A rotation as a twist about X, then a swing about an axis in the YZ plane.
struct SwingTwist {
    /// From -pi to pi, and from 0 to pi.
    double twist = 0;
    double swing = 0;
    DVec3 swing_axis{0, 1, 0};
};

[[nodiscard]] SwingTwist split_swing_twist(DQuat rotation);

/// The axis times the angle, the shorter way round.
[[nodiscard]] DVec3 rotation_vector(DQuat rotation);

}  // namespace physcore::dynamics
