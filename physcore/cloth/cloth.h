#pragma once

#include "physcore/cloth/cloth_model.h"
#include "physcore/math/transform.h"
#include "physcore/result.h"
#include "physcore/shapes/primitives.h"
#include "physcore/simd/level.h"

#include <memory>
#include <span>
#include <variant>

namespace physcore {

namespace cloth {
struct ClothState;
}

using ClothShape = std::variant<Sphere, Capsule, Box>;

/// Pushes cloth, and feels nothing of it.
struct ClothCollider {
    ClothShape shape;
    Transform pose;
    float friction = 1;
};

struct ClothDef {
    Vec3 gravity{0, -9.81f, 0};

    /// In kg/m3. 0 is a vacuum, with no wind.
    float air_density = 1.2f;

    SimdLevel simd = SimdLevel::kBest;
};

/// A cloth in motion (XPBD with small substeps; Macklin et al. 2019). It stands apart from any `World`, and different
/// cloths can be stepped on different threads. Everything is in one frame that does not turn, at first the model's.
class Cloth {
public:
    /// At rest, with each particle's target where it stands. Keeps no reference to the model.
    [[nodiscard]] static Result<Cloth> create(const ClothModel& model, const ClothDef& def = {});

    Cloth(Cloth&&) noexcept;
    Cloth& operator=(Cloth&&) noexcept;
    ~Cloth();

    /// Where the animation has each particle at the end of the next step. Only those with a weight heed it.
    [[nodiscard]] Result<> set_targets(std::span<const Vec3> targets);

    /// Where the colliders are at the end of the next step. While their number stays the same, each moves there from
    /// its last pose.
    [[nodiscard]] Result<> set_colliders(std::span<const ClothCollider> colliders);

    [[nodiscard]] Result<> set_gravity(Vec3 gravity);

    /// The velocity of the air.
    [[nodiscard]] Result<> set_wind(Vec3 velocity);

    /// Acts throughout the next step. Newtons.
    [[nodiscard]] Result<> add_force(std::uint32_t particle, Vec3 force);

    /// Puts every particle and its target at `positions`, at rest, and forgets the colliders: for a spawn, a cut or a
    /// teleport.
    [[nodiscard]] Result<> reset(std::span<const Vec3> positions);

    /// Moves particles, targets and colliders alike, as when a game shifts its origin.
    [[nodiscard]] Result<> shift(Vec3 offset);

    /// Takes from a microsecond to a second.
    [[nodiscard]] Result<> step(float seconds);

    /// One per particle.
    [[nodiscard]] std::span<const Vec3> positions() const;
    [[nodiscard]] std::span<const Vec3> velocities() const;

private:
    explicit Cloth(std::unique_ptr<cloth::ClothState> state);

    std::unique_ptr<cloth::ClothState> state_;
};

}  // namespace physcore
