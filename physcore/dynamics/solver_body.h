#pragma once

#include "physcore/dynamics/rigid_body.h"

#include <cstdint>
#include <span>

namespace physcore::dynamics {

/// A constraint as a stiff, damped spring, solved implicitly (Catto, "Solver2D", 2024).
struct Softness {
    /// The share of the error to mend each second.
    float bias_rate = 0;

    /// The share of the rigid impulse to apply, and of the accumulated one to give up.
    float mass_scale = 1;
    float impulse_scale = 0;
};

[[nodiscard]] Softness make_softness(float hertz, float damping_ratio, float substep);

/// What stays the same from tick to tick.
struct StepTimes {
    float tick = 0;
    float substep = 0;
    int substeps = 0;
};

/// A body during the substeps: what every constraint reads and writes. Groups of four floats, for the lanes.
struct alignas(64) BodyMotion {
    Vec3 linear;
    float unused_0 = 0;
    Vec3 angular;
    float unused_1 = 0;

    /// The two velocities summed over the tick so far.
    Vec3 shift;
    float unused_2 = 0;
    Vec3 turn;
    float unused_3 = 0;
};

/// The rest of a body during the substeps. Tensors are in the world's frame as the tick began.
struct BodyInertia {
    // Read into lanes as twelve floats.
    Vec3 inverse_mass;
    Mat3 inverse_inertia;

    /// How it has turned since the tick began.
    Quat rotation;

    Vec3 acceleration;
    Vec3 torque;
    float max_spin = 0;

    bool dynamic = false;
    bool gyroscopic = false;

    /// Whether contacts alone push it. See `limit_spin_energy`.
    bool contacts_only = false;

    /// Of a gyroscopic body.
    Mat3 inertia;
    float energy_offset = 0;
};

void load_body(const RigidBody& body, Vec3 gravity, const StepTimes& times, BodyMotion& motion, BodyInertia& inertia);
void integrate_velocity(BodyMotion& motion, const BodyInertia& inertia, float substep);

/// `bodies` are places among the awake ones, each of which has the row after.
void integrate_positions(std::span<const std::uint32_t> bodies, BodyMotion* motions, BodyInertia* inertias,
                         float substep, bool use_avx2);

/// Moves it farther within the tick, and leaves its velocity. `turn` is a small rotation vector.
void displace(BodyMotion& motion, BodyInertia& inertia, Vec3 shift, Vec3 turn);

/// As the body has turned since the tick began.
[[nodiscard]] DMat3 present_inverse_inertia(const BodyInertia& body);

/// Moves the body, and leaves its forces cleared.
void store_body(RigidBody& body, const StepTimes& times, BodyMotion& motion, const BodyInertia& inertia);

}  // namespace physcore::dynamics
