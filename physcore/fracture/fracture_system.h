#pragma once

#include "physcore/fracture/fracture_tree.h"
#include "physcore/world.h"

#include <memory>
#include <span>
#include <vector>

namespace physcore {

using DestructibleId = Handle<struct DestructibleTag>;

/// How long a blow is taken to last: a bond gives way to an impulse of its strength times this. In a world that ticks
/// more slowly it is one tick, so that a steady force never counts for more than it is. Seconds.
inline constexpr float kBlowSeconds = 1.0f / 60;

/// Pieces that hold together, as one body. The body's pose is that of the whole object's frame, so it places them all.
struct Fragment {
    BodyId body;

    /// The fewest pieces of the tree that have a shape and make it up.
    std::vector<std::uint32_t> pieces;
};

struct BreakEvent {
    DestructibleId object;

    /// The bodies that one became. The first has its handle: it is what is anchored, or else the heaviest.
    std::vector<BodyId> fragments;

    /// In the world.
    DVec3 position;

    /// Of the blow, had nothing given way. 0 for a collapse under a steady load. N s.
    float impulse = 0;
};

/// The breakable objects of one world. Each starts as one body, and breaks where its contacts strike or overload it.
/// Every call must be given the same world.
class FractureSystem {
public:
    FractureSystem();

    /// A system that was moved from can only be assigned to or destroyed. Destroying one leaves its bodies in the
    /// world, where they no longer give way.
    FractureSystem(FractureSystem&&) noexcept;
    FractureSystem& operator=(FractureSystem&&) noexcept;
    ~FractureSystem();

    /// The tree gives the shape and the mass properties; if `body.mass` is set, all masses are scaled to it. The rest
    /// of `body` passes to every fragment. What is anchored is static, unless `body.motion` is kinematic, and what
    /// comes loose is dynamic.
    Result<DestructibleId> add(World& world, const FractureTree& tree, const BodyDef& body = {});

    /// Removes all its fragments. You may also remove any one of them from the world yourself.
    Result<> remove(World& world, DestructibleId object);

    /// Call it after every `World::step`, before you change the world.
    Result<> update(World& world);

    /// Breaks a fragment as a blow of this many N s would, such as a bullet's, but does not push it.
    Result<> strike(World& world, BodyId fragment, DVec3 point, float impulse);

    /// Breaks every bond and anchor.
    Result<> shatter(World& world, DestructibleId object);

    /// From the start of the last `update` until now. Valid until the next call that is not `const`.
    [[nodiscard]] std::span<const BreakEvent> breaks() const;

    /// Empty for a stale handle.
    [[nodiscard]] std::vector<Fragment> fragments(DestructibleId object) const;

    /// The body that a leaf is part of, and the object that a body is part of. Each names nothing if there is none.
    [[nodiscard]] BodyId body_of(DestructibleId object, std::uint32_t leaf) const;
    [[nodiscard]] DestructibleId object_of(BodyId body) const;

    /// For each bond, the largest steady load that it has met, as a share of its strength.
    [[nodiscard]] std::span<const float> peak_strains(DestructibleId object) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace physcore
