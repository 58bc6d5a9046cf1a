#pragma once

#include "physcore/body.h"
#include "physcore/dynamics/slots.h"
#include "physcore/handles.h"
#include "physcore/math/aabb.h"
#include "physcore/math/mat3.h"

#include <cstdint>
#include <vector>

namespace physcore::dynamics {

/// A body's entry for one of its contacts.
struct ContactLink {
    std::uint32_t contact = kNone;
    std::uint32_t other_body = kNone;

    /// The contact's own flag, repeated to save a visit.
    bool grounded = false;
};

/// How far a body goes in one tick. Metres.
struct Movement {
    /// Of the centre of mass.
    Vec3 shift;

    /// The most that turning moves its surface.
    float turn = 0;
};

/// What every contact reads in every tick comes first.
struct alignas(64) RigidBody {
    Movement last_movement;

    /// If it kept its velocity.
    Movement expected_movement;

    /// How much farther gravity and forces may take it in this tick.
    float expected_fall = 0;

    /// Its box in the broad phase.
    Aabb fat_box;

    /// Its place among the world's awake bodies. A static body, or a kinematic one at rest, has none.
    std::uint32_t awake_index = kNone;
    Motion motion = Motion::kStatic;

    /// Moved by hand since the last tick.
    bool teleported = false;

    /// It has a round part whose centre is not the centre of mass, on which it can rock.
    bool rocks = false;

    /// It is dynamic, turns freely, and its inertia differs from axis to axis.
    bool gyroscopic = false;

    /// What its island last needed. See `BodyGroup`.
    std::uint8_t substep_factor = 1;

    /// Ticks until a direct solve of its island is tried again, after one was given up.
    std::uint8_t direct_wait = 0;

    /// How it turned in its last tick, as a rotation vector.
    Vec3 last_turn;

    DTransform pose;
    DVec3 center;
    Vec3 linear_velocity;
    Vec3 angular_velocity;
    Vec3 force;
    Vec3 torque;

    /// The pose before the tick `moved_tick`.
    DTransform previous_pose;
    std::uint64_t moved_tick = 0;

    /// Holds the shape at `pose`.
    Aabb box;

    /// Along each world axis. Zero unless the body is dynamic, and along a locked axis.
    Vec3 inverse_mass;

    /// In the shape's frame.
    Vec3 local_center;
    Mat3 local_inverse_inertia;

    /// Of its bounding sphere about the centre of mass.
    float radius = 0;

    /// How far it can move in this tick and still meet only surfaces that it has contact points for.
    float guarded_distance = 0;

    /// How long it has been still, and how far it has gone and turned in that time.
    float seconds_at_rest = 0;
    Vec3 shift_at_rest;
    Vec3 turn_at_rest;

    std::vector<ContactLink> contacts;
    std::vector<std::uint32_t> joints;

    /// The bodies that it passes through, some of which may have been removed.
    std::vector<BodyId> ignored;

    /// With `mass` filled in for a dynamic body. The pose and velocities are those it started with.
    BodyDef def;

    [[nodiscard]] bool is_dynamic() const { return motion == Motion::kDynamic; }
    [[nodiscard]] bool is_awake() const { return awake_index != kNone; }
    [[nodiscard]] float mass() const { return def.mass ? def.mass->mass : 0; }
    [[nodiscard]] float size() const { return 2 * radius; }
    [[nodiscard]] bool has_angular_lock() const { return def.locked.angular != std::array<bool, 3>{}; }

    /// `checked` comes from `complete_body_def`. Contacts, joints and sleep are left alone.
    void define(const BodyDef& checked);

    void place(const DTransform& new_pose);
    void place_center(DVec3 new_center, DQuat rotation);

    /// Leaves out what the locked axes forbid.
    void set_velocity(Vec3 linear, Vec3 angular);

    /// In the world's frame, with the locked axes taken out.
    [[nodiscard]] Mat3 inverse_inertia() const;

    /// The most that a turn by the rotation vector `turn` moves the surface. A ball's stays where it is.
    [[nodiscard]] float surface_shift(Vec3 turn) const;
};

/// `rotation * tensor * transpose(rotation)`.
template <class T>
Matrix3<T> rotate_tensor(Quaternion<T> rotation, const Matrix3<T>& tensor) {
    const Matrix3<T> axes = to_matrix(rotation);
    return axes * tensor * transpose(axes);
}

[[nodiscard]] Aabb box_around(const Shape& shape, const DTransform& pose);

/// The radius of a sphere or a capsule; else 0.
[[nodiscard]] float rounding_radius(const Shape& shape);

}  // namespace physcore::dynamics
