#pragma once

#include "physcore/math/random.h"
#include "physcore/mesh/triangle_mesh.h"
#include "physcore/world.h"
#include "tests/support/constants.h"

#include <stdexcept>
#include <type_traits>

namespace tests {

using namespace physcore;

inline constexpr double kTick = 1.0 / 60;
inline constexpr double kSubstep = kTick / 6;
inline constexpr double kPi = trig::kPi;

inline const WorldDef kNoSleep{.sleep = false};
inline const WorldDef kSpace{.gravity = {}, .sleep = false};

inline constexpr SurfaceMaterial kIce{.friction = 0, .restitution = 0};

/// The value, or an exception that fails the test with the error.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

Shape ball(float radius);
Shape box(Vec3 half_extents);
Shape cube(float half_size);
Shape capsule(float radius, float half_height);
Shape rock(float radius, Random& random);
Shape mesh(const MeshGeometry& geometry);

/// Flat at y = 0, from -`half_size` to `half_size`, in `cells` by `cells` quads.
Shape flat_mesh(float half_size, int cells);

/// `size` tall, of ten boxes, standing on four legs at y = 0.
Shape chair(float size);

/// A world whose failures throw.
class Scene {
public:
    explicit Scene(const WorldDef& def = {}) : world(must(World::create(def))) {}

    BodyId add(const BodyDef& def);
    BodyId add_static(const Shape& shape, const DTransform& pose = {}, const SurfaceMaterial& material = {});

    /// A box whose top is at y = 0.
    BodyId add_floor(const SurfaceMaterial& material = {});

    JointId join(const JointDef& def);

    void step();
    void run(double seconds);

    /// Calls `watch` after each tick.
    void run(double seconds, FunctionRef<void()> watch);

    /// Says whether the body fell asleep within the time.
    bool settle(BodyId body, double seconds);

    /// The mean time between upward crossings of zero by `signal`.
    double period(double seconds, FunctionRef<double()> signal);

    [[nodiscard]] BodyState state(BodyId body) const;
    [[nodiscard]] JointState state(JointId joint) const;
    [[nodiscard]] DVec3 position(BodyId body) const { return state(body).pose.position; }
    [[nodiscard]] Vec3 velocity(BodyId body) const { return state(body).linear_velocity; }
    [[nodiscard]] Vec3 spin(BodyId body) const { return state(body).angular_velocity; }
    [[nodiscard]] double mass(BodyId body) const;

    /// About the body's centre of mass.
    [[nodiscard]] DVec3 angular_momentum(BodyId body) const;
    [[nodiscard]] double kinetic_energy(BodyId body) const;

    /// Kinetic, and potential under the usual gravity.
    [[nodiscard]] double energy(BodyId body) const;

    World world;
};

}  // namespace tests
