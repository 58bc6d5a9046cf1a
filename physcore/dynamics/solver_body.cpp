#include "physcore/dynamics/solver_body.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/tumble.h"
#include "physcore/simd/target.h"

#include <algorithm>
#include <array>
#include <utility>

namespace physcore::dynamics {
namespace {

PHYSCORE_INLINE Vec3 clamp_length(Vec3 v, float limit) {
    return length_squared(v) > limit * limit ? v * (limit / length(v)) : v;
}

Quat from_tangent(Vec3 half_turn) { return {half_turn.x, half_turn.y, half_turn.z, 1}; }

PHYSCORE_INLINE Quat renormalize(Quat q) {
    const float scale = 1 / std::sqrt(dot(q, q));
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/// Twice the kinetic energy of a spin.
PHYSCORE_INLINE float spin_energy(const BodyInertia& body, Vec3 spin) { return dot(spin, body.inertia * spin); }

/// Contacts push with the inertia that the body had when the tick began. Once a slender body has turned, a spin that
/// was cheap about the old axis is dear about the new one. This takes back the energy that would come from nowhere.
PHYSCORE_INLINE void limit_spin_energy(BodyMotion& motion, const BodyInertia& body) {
    constexpr float kNoticeableTurn = 0.02f;
    if (!body.contacts_only || length_squared(motion.turn) < kNoticeableTurn * kNoticeableTurn) return;
    const float paid = std::max(0.0f, spin_energy(body, motion.angular) + body.energy_offset);
    const float held = spin_energy(body, unrotate(body.rotation, motion.angular));
    if (held > paid * 1.001f) motion.angular *= std::sqrt(paid / held);
}

/// For a body that is not gyroscopic.
void turn_steadily(BodyInertia& inertia, Vec3 turn) {
    // The series of tan(x / 2) / x, so that a steady spin turns by just its angle.
    const float square = std::min(length_squared(turn), 9.0f);
    const float scale = 0.5f + square * (1.0f / 24 + square * (1.0f / 240 + square * (17.0f / 40320)));
    inertia.rotation = renormalize(from_tangent(turn * scale) * inertia.rotation);
}

}  // namespace

Softness make_softness(float hertz, float damping_ratio, float substep) {
    const float omega = 2 * static_cast<float>(trig::kPi) * hertz;
    const float damping = 2 * damping_ratio + substep * omega;
    const float stiffness = substep * omega * damping;
    return {omega / damping, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

void load_body(const RigidBody& body, Vec3 gravity, const StepTimes& times, BodyMotion& motion, BodyInertia& inertia) {
    motion = {.linear = body.linear_velocity, .angular = body.angular_velocity};
    inertia = {};
    if (!body.is_dynamic()) return;

    inertia.dynamic = true;
    inertia.inverse_mass = body.inverse_mass;
    inertia.inverse_inertia = body.inverse_inertia();
    inertia.acceleration = multiply(body.inverse_mass, body.force);
    for (int axis = 0; axis < 3; ++axis) {
        if (!body.def.locked.linear[axis]) inertia.acceleration[axis] += gravity[axis] * body.def.gravity_scale;
    }
    inertia.torque = body.torque;
    inertia.max_spin = body.def.shape.sphere() != nullptr ? kMaxSpin : kMaxSubstepTurn / times.substep;
    inertia.gyroscopic = body.gyroscopic;
    if (body.gyroscopic) {
        inertia.inertia = rotate_tensor(to_float(body.pose.rotation), body.def.mass->inertia);
        inertia.contacts_only = body.joints.empty() && body.torque == Vec3{};
    }
}

void integrate_velocity(BodyMotion& motion, const BodyInertia& inertia, float substep) {
    motion.linear += inertia.acceleration * substep;
    if (inertia.torque == Vec3{}) return;
    const Quat turned = inertia.gyroscopic ? inertia.rotation : Quat{};
    motion.angular += rotate(turned, inertia.inverse_inertia * unrotate(turned, inertia.torque * substep));
}

void integrate_positions(std::span<const std::uint32_t> bodies, BodyMotion* motions, BodyInertia* inertias,
                         float substep, bool use_avx2) {
    std::array<std::uint32_t, 8> tumbling;
    std::size_t count = 0;
    for (const std::uint32_t body : bodies) {
        BodyMotion& motion = motions[body + 1];
        BodyInertia& inertia = inertias[body + 1];
        if (inertia.dynamic) {
            motion.linear = clamp_length(motion.linear, kMaxSpeed);
            motion.angular = clamp_length(motion.angular, inertia.max_spin);
            limit_spin_energy(motion, inertia);
        }
        const Vec3 turn = motion.angular * substep;
        motion.shift += motion.linear * substep;
        motion.turn += turn;
        if (!inertia.gyroscopic) {
            turn_steadily(inertia, turn);
            continue;
        }
        tumbling[count++] = body + 1;
        if (count == tumbling.size())
            tumble({tumbling.data(), std::exchange(count, 0)}, motions, inertias, substep, use_avx2);
    }
    if (count > 0) tumble({tumbling.data(), count}, motions, inertias, substep, use_avx2);
}

void displace(BodyMotion& motion, BodyInertia& inertia, Vec3 shift, Vec3 turn) {
    motion.shift += shift;
    motion.turn += turn;
    const Quat rotation = renormalize(from_tangent(turn / 2.0f));
    inertia.rotation = renormalize(rotation * inertia.rotation);

    // The spin turns with the body, and so keeps its energy.
    if (inertia.gyroscopic) motion.angular = rotate(rotation, motion.angular);
}

DMat3 present_inverse_inertia(const BodyInertia& body) {
    const DMat3 at_start = to_double(body.inverse_inertia);
    return body.gyroscopic ? rotate_tensor(to_double(body.rotation), at_start) : at_start;
}

void store_body(RigidBody& body, const StepTimes& times, BodyMotion& motion, const BodyInertia& inertia) {
    if (inertia.dynamic) {
        limit_spin_energy(motion, inertia);
        body.linear_velocity = clamp_length(motion.linear, kMaxSpeed) / (1 + body.def.linear_drag * times.tick);
        body.angular_velocity =
            clamp_length(motion.angular, inertia.max_spin) / (1 + body.def.angular_drag * times.tick);
    }
    body.force = body.torque = {};
    body.last_movement = {motion.shift, body.surface_shift(motion.turn)};
    body.last_turn = motion.turn;
    body.previous_pose = body.pose;
    body.place_center(body.center + to_double(motion.shift),
                      normalize(to_double(inertia.rotation) * body.pose.rotation));
}

}  // namespace physcore::dynamics
