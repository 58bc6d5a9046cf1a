#pragma once

#include "physcore/body.h"
#include "physcore/broad_phase/broad_phase_type.h"
#include "physcore/events.h"
#include "physcore/executor.h"
#include "physcore/filter.h"
#include "physcore/handles.h"
#include "physcore/joints.h"
#include "physcore/queries.h"
#include "physcore/result.h"
#include "physcore/simd/level.h"

#include <cstdint>
#include <memory>
#include <optional>

namespace physcore {

struct WorldDef {
    /// m/s2.
    Vec3 gravity{0, -9.81f, 0};

    /// Ticks a second. From 1 to 100,000.
    float hertz = 60;

    /// Twice as many make contacts and joints four times as stiff, and take twice as long to solve. From 1 to 64.
    int substeps = 6;

    /// A slower impact does not bounce. m/s.
    float restitution_threshold = 1;

    /// Whether bodies that have come to rest stop being simulated until something disturbs them.
    bool sleep = true;

    /// Unset, everything collides.
    CollisionFilter filter;

    /// These three change the speed only, never a result. The executor must outlive the world.
    BroadPhaseType broad_phase = BroadPhaseType::kAabbTree;
    Executor* executor = nullptr;
    SimdLevel simd = SimdLevel::kBest;
};

namespace dynamics {
struct WorldState;
}

/// Rigid bodies, their joints, and questions about them. Metres, kilograms, seconds, radians.
///
/// A call that is given a stale handle or a value that makes no sense returns an error and changes nothing. So does
/// a call that would change the world from inside a filter or a query's callback.
/// Any number of threads may make `const` calls at once, while none makes another kind.
class World {
public:
    [[nodiscard]] static Result<World> create(const WorldDef& def = {});

    /// A world that was moved from can only be assigned to or destroyed.
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    /// Advances by one tick.
    Result<> step();

    /// Of the last tick. Valid until the next.
    [[nodiscard]] Events events() const;

    Result<> set_gravity(Vec3 gravity);

    /// With the gravity that it has now.
    [[nodiscard]] const WorldDef& definition() const;

    /// Of every body's pose and velocity. The same calls give the same hash on any machine.
    [[nodiscard]] std::uint64_t state_hash() const;

    // Bodies. Changing a body wakes it, and whatever rests on it.

    Result<BodyId> add_body(const BodyDef& def);

    /// Its joints go with it.
    Result<> remove_body(BodyId body);

    [[nodiscard]] bool contains(BodyId body) const;
    [[nodiscard]] Result<BodyState> state(BodyId body) const;

    /// The body as it is now, with `mass` filled in if it is dynamic.
    [[nodiscard]] Result<BodyDef> definition(BodyId body) const;

    /// For drawing between ticks: 0 gives the pose before the last tick, and 1 the pose after it.
    [[nodiscard]] Result<DTransform> interpolated_pose(BodyId body, float fraction) const;

    /// Changes anything about a body, and keeps its handle and joints: take its `definition`, edit it, and pass it
    /// here. Reset its `mass` to have that follow a new shape or density. Its contacts start afresh.
    Result<> redefine(BodyId body, const BodyDef& def);

    /// Teleports.
    Result<> set_pose(BodyId body, const DTransform& pose);

    /// Not for a static body.
    Result<> set_velocity(BodyId body, Vec3 linear, Vec3 angular = {});

    /// Gives a kinematic body the velocity that takes it to `target` in one tick. It keeps that velocity.
    Result<> move_kinematic(BodyId body, const DTransform& target);

    Result<> wake(BodyId body);

    /// False lets two bodies pass through each other, whatever the filter says. True leaves it to the filter again.
    Result<> set_collides(BodyId body_a, BodyId body_b, bool collides);

    /// The length of a tick. Seconds.
    [[nodiscard]] float tick_seconds() const;

    // Forces add up, act through the next tick, and are then cleared. Impulses act at once. All are in the world's
    // frame, act at the centre of mass unless given a point, and do nothing to a body that is not dynamic.

    Result<> apply_force(BodyId body, Vec3 force, std::optional<DVec3> point = {});
    Result<> apply_torque(BodyId body, Vec3 torque);
    Result<> apply_impulse(BodyId body, Vec3 impulse, std::optional<DVec3> point = {});
    Result<> apply_angular_impulse(BodyId body, Vec3 impulse);

    // Joints.

    Result<JointId> add_joint(const JointDef& def);
    Result<> remove_joint(JointId joint);

    [[nodiscard]] bool contains(JointId joint) const;
    [[nodiscard]] Result<JointState> state(JointId joint) const;

    /// Changes limits, motors or the kind itself. The frames stay.
    Result<> set_joint(JointId joint, const JointKind& kind);

    // Queries. Without a callback each gives the closest hit, if there is one; for an overlap, the deepest.

    [[nodiscard]] Result<std::optional<QueryHit>> raycast(const RayQuery& query) const;
    Result<> raycast(const RayQuery& query, HitCallback on_hit) const;

    [[nodiscard]] Result<std::optional<QueryHit>> overlap(const Shape& shape, const OverlapQuery& query) const;
    Result<> overlap(const Shape& shape, const OverlapQuery& query, HitCallback on_hit) const;

    [[nodiscard]] Result<std::optional<QueryHit>> sweep(const Shape& shape, const SweepQuery& query) const;
    Result<> sweep(const Shape& shape, const SweepQuery& query, HitCallback on_hit) const;

    /// For physcore's own use.
    [[nodiscard]] dynamics::WorldState& data() { return *state_; }
    [[nodiscard]] const dynamics::WorldState& data() const { return *state_; }

private:
    explicit World(std::unique_ptr<dynamics::WorldState> state);

    std::unique_ptr<dynamics::WorldState> state_;
};

}  // namespace physcore
