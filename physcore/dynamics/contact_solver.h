#pragma once

#include "physcore/dynamics/contact.h"
#include "physcore/dynamics/solver_body.h"

#include <array>
#include <cstdint>
#include <span>

namespace physcore::dynamics {

inline constexpr int kLanes = 8;

struct alignas(32) Lanes {
    float values[kLanes];
};

struct Lanes3 {
    Lanes x;
    Lanes y;
    Lanes z;
};

/// One direction in which an impulse acts at one place.
struct ContactRow {
    /// The anchor crossed with the direction, and the spin that a unit impulse gives.
    Lanes3 arm_a;
    Lanes3 arm_b;
    Lanes3 spin_a;
    Lanes3 spin_b;

    Lanes impulse;
    Lanes total_impulse;
};

struct PointRow {
    ContactRow row;

    /// 0 in a lane whose patch has fewer points.
    Lanes mass;
    Lanes lever;
    Lanes start_separation;
    Lanes separation;
    Lanes approach_speed;
    Lanes bounce_impulse;
};

/// Up to eight patches, no two of which move the same body.
struct ContactBatch {
    /// Rows of the solver's bodies. Row 0 never moves; spare lanes use it.
    std::array<std::uint32_t, kLanes> body_a;
    std::array<std::uint32_t, kLanes> body_b;

    /// Null in spare lanes.
    std::array<Patch*, kLanes> patches;

    /// A bit for each lane in which that body is dynamic.
    unsigned dynamic_a;
    unsigned dynamic_b;

    /// A bit for each lane whose edge is `lightly_loaded`.
    unsigned lightly_loaded;

    /// The most of any lane.
    int point_count;

    /// Whether some point came in fast enough to bounce.
    bool may_bounce;

    /// False when every impulse of the last substep is zero.
    bool pressed;

    /// Whether `max_impulse` is filled in and obeyed.
    bool capped;

    Lanes3 inverse_mass_a;
    Lanes3 inverse_mass_b;
    Lanes3 normal;
    Lanes slop;
    Lanes max_push_speed;
    Lanes bias_rate;
    Lanes mass_scale;

    /// The sum of the points' impulses with which this substep started, and how fast that may grow.
    Lanes start_load;
    Lanes pace;

    Lanes friction;
    Lanes friction_mass;
    std::array<Lanes3, 2> tangents;
    std::array<ContactRow, 2> slides;

    Lanes3 twist_spin_a;
    Lanes3 twist_spin_b;
    Lanes twist_mass;
    Lanes twist_impulse;

    std::array<PointRow, collision::kMaxManifoldPoints> points;
    Lanes max_impulse;
};

struct ContactContext {
    BodyMotion* motions = nullptr;
    const BodyInertia* inertias = nullptr;
    float inverse_substep = 0;

    /// Between two dynamic bodies, and against any other.
    Softness dynamic_softness;
    Softness ground_softness;

    float restitution_threshold = 0;
    bool use_avx2 = false;
};

/// The passes over the constraints, in their order within a tick.
enum class Pass : std::uint8_t {
    kPrepare,
    /// Applies the last substep's impulses again.
    kWarmStart,
    /// Solves, and pushes errors out. Friction waits for the next pass: acting on the push, it sets stacks shaking.
    kSolve,
    /// After the bodies have moved: solves without pushing, which takes back the speed that pushing gave.
    kRelax,
    kBounce,
    kStore,
};

void run_contact_pass(Pass pass, std::span<ContactBatch> batches, const ContactContext& context);

}  // namespace physcore::dynamics
