#pragma once

#include "physcore/collision/contacts.h"
#include "physcore/dynamics/slots.h"

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace physcore::dynamics {

// The solver moves these two in and out of its lanes four floats at a time, so each paragraph is four floats.

struct PatchPoint {
    /// From each centre of mass to that body's surface, along the world's axes.
    Vec3 anchor_a;
    /// From the patch's centre.
    float lever = 0;

    Vec3 anchor_b;
    /// When the last tick began. Kept only for contacts that are reported.
    float start_separation = 0;

    float separation = 0;
    /// Of the last substep, and of the whole last tick.
    float impulse = 0;
    float total_impulse = 0;
    float approach_speed = 0;
};

/// A manifold as the solver sees it. Friction acts at its centre, with a torque about the normal.
struct Patch {
    Vec3 normal;
    float friction = 0;

    Vec3 center_a;
    float slop = 0;

    Vec3 center_b;
    float max_push_speed = 0;

    /// Of the last substep.
    Vec3 friction_impulse;
    float twist_impulse = 0;

    /// Of the whole last tick.
    Vec3 total_friction_impulse;
    /// The sum of the points' last impulses.
    float load = 0;

    float restitution = 0;
    /// How fast gravity speeds the approach. m/s2.
    float pull = 0;
    std::uint32_t sub_shape_a = 0;
    std::uint32_t sub_shape_b = 0;

    std::uint32_t triangle = kNoTriangle;
    int point_count = 0;

    /// The most that its points pass together in this tick.
    float max_impulse = std::numeric_limits<float>::infinity();
    std::array<PatchPoint, collision::kMaxManifoldPoints> points;

    /// Whether the last tick took all of `max_impulse`, but for rounding.
    [[nodiscard]] bool reached_cap() const {
        float total = 0;
        for (int index = 0; index < point_count; ++index) total += points[index].total_impulse;
        return total > 0 && total >= 0.9999f * max_impulse;
    }
};

/// Two bodies whose broad-phase boxes overlap. A is the dynamic one, or the smaller of two; or the trigger's visitor.
struct Contact {
    std::uint32_t body_a = kNone;
    std::uint32_t body_b = kNone;

    /// The last tick in which it was looked at.
    std::uint64_t tick = 0;

    /// The smaller body's, and the radius of the thinnest part of either.
    float size = 0;
    float core = 0;

    /// The patches were found with this margin, and the shapes have since moved by up to `drift`.
    float margin = -1;
    float drift = 0;

    /// B is a trigger.
    bool trigger = false;

    /// A is dynamic, and B is neither dynamic nor a trigger.
    bool grounded = false;

    bool continuous = true;
    bool reported = false;

    /// One of the bodies has an `impulse_cap`. Such a contact is also reported.
    bool capped = false;

    /// As events last told it.
    bool touching = false;

    /// Of a trigger, in this tick.
    bool overlapping = false;

    /// The boxes no longer overlap.
    bool parted = false;

    /// Points in A's way were left out, because it would pass them by if it flew straight.
    bool unguarded = false;

    std::vector<Patch> patches;

    /// Where each body lists this contact.
    std::uint32_t link_a = 0;
    std::uint32_t link_b = 0;

    collision::ContactCache cache;
};

}  // namespace physcore::dynamics
