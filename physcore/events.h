#pragma once

#include "physcore/handles.h"
#include "physcore/math/vec3.h"
#include "physcore/shapes/shape.h"

#include <cstdint>
#include <span>

namespace physcore {

/// Which part of a body's shape was touched.
struct ShapePart {
    /// The child of a compound; else 0.
    std::uint32_t sub_shape = 0;

    /// The source triangle of a mesh.
    std::uint32_t triangle = kNoTriangle;
};

enum class Phase : std::uint8_t { kBegin, kPersist, kEnd };

struct ContactEventPoint {
    /// On B's surface, in the world, when the tick began.
    DVec3 position;

    /// From A to B.
    Vec3 normal;

    /// When the tick began. Negative when the shapes overlap. Metres.
    float separation = 0;

    /// How fast the bodies were closing along the normal when the tick began. m/s.
    float approach_speed = 0;

    /// What B was given during the tick, along the normal and across it. A was given the opposite. N s.
    float normal_impulse = 0;
    Vec3 friction_impulse;

    ShapePart part_a;
    ShapePart part_b;

    /// Whether a body's `impulse_cap` kept the contact from stopping them.
    bool capped = false;
};

/// One for each pair of bodies that touch, in each tick that they are awake.
struct ContactEvent {
    Phase phase = Phase::kBegin;

    /// A contact also ends when a body is removed, so an end can name a body that is gone.
    BodyId body_a;
    BodyId body_b;

    /// Empty at the end.
    std::span<const ContactEventPoint> points;
};

struct TriggerEvent {
    /// Begin or end.
    Phase phase = Phase::kBegin;
    BodyId trigger;
    BodyId visitor;
};

struct JointBreakEvent {
    /// No longer in the world.
    JointId joint;
    BodyId body_a;
    BodyId body_b;

    /// What it passed in the tick that broke it. N s, and N m s.
    float impulse = 0;
    float angular_impulse = 0;
};

/// What happened in one tick, in an order that is the same on every run.
struct Events {
    std::span<const ContactEvent> contacts;
    std::span<const TriggerEvent> triggers;
    std::span<const JointBreakEvent> broken_joints;
};

}  // namespace physcore
