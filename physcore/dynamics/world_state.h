#pragma once

#include "physcore/broad_phase/broad_phase.h"
#include "physcore/dynamics/contact.h"
#include "physcore/dynamics/event_log.h"
#include "physcore/dynamics/joint.h"
#include "physcore/dynamics/rigid_body.h"
#include "physcore/dynamics/slots.h"
#include "physcore/dynamics/solver.h"
#include "physcore/world.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace physcore::dynamics {

struct ActiveContact {
    std::uint32_t contact = kNone;

    /// The body, when this is one of its grounded contacts. Those of one body follow each other.
    std::uint32_t group = kNone;

    /// As the narrow phase left it; news is that it is reported, parted or unguarded. Most pairs have neither, and are
    /// not visited again in this tick.
    bool has_patches = false;
    bool has_news = false;
};

/// Everything behind a `World`.
struct WorldState {
    WorldDef def;
    StepTimes times;
    bool use_avx2 = false;

    /// See `keep_to_soft_step`.
    bool soft_only = false;

    /// The one under way, or else the last. The first is 1.
    std::uint64_t tick = 0;

    Slots<RigidBody, BodyId> bodies;
    Slots<Joint, JointId> joints;
    Slots<Contact> contacts;
    std::unique_ptr<BroadPhase> broad_phase;

    /// The dynamic bodies that are not asleep, and the kinematic ones that move.
    std::vector<std::uint32_t> awake;

    /// Added or changed since the last tick. Their contacts are looked at even if they sleep.
    std::vector<BodyId> disturbed;

    /// Those that this tick looks at.
    std::vector<ActiveContact> active_contacts;

    Solver solver;
    EventLog events;

    /// How many steps and queries are under way. While there is one, nothing may be changed.
    mutable std::atomic<int> callers = 0;

    /// Null for `kNone`.
    [[nodiscard]] const RigidBody* find_body(std::uint32_t index) const {
        return index != kNone ? &bodies[index] : nullptr;
    }
};

/// Marks a step or a query for as long as it lives.
class CallScope {
public:
    explicit CallScope(const WorldState& world) : callers_(world.callers) { ++callers_; }
    ~CallScope() { --callers_; }
    CallScope(const CallScope&) = delete;
    CallScope& operator=(const CallScope&) = delete;

private:
    std::atomic<int>& callers_;
};

}  // namespace physcore::dynamics
