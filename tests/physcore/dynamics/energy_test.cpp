// With no restitution and no motor, nothing may gain energy, and all must come to rest.

#include "tests/physcore/dynamics/scene.h"
#include "tests/support/meshes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace tests {
namespace {

/// One of five: a slab, a mesh, hills, tiles or a slope.
void add_any_floor(Scene& scene, Random& random, float size, const SurfaceMaterial& material) {
    switch (random.below(5)) {
        case 0:
            scene.add_floor(material);
            break;
        case 1:
            scene.add_static(flat_mesh(10 * size, 20), {}, material);
            break;
        case 2:
            scene.add_static(mesh(make_terrain(20, 20 * size, 0.1f * size)), {}, material);
            break;
        case 3:
            for (int x = -5; x <= 5; x += 2) {
                for (int z = -5; z <= 5; z += 2) scene.add_static(cube(size), {DVec3(x, -1, z) * size}, material);
            }
            break;
        default:
            scene.add_static(box(Vec3{50, 1, 50} * size), {{0, -size, 0}, axis_angle(DVec3{1, 0, 0}, 0.08)}, material);
    }
}

/// A box, a rock, a ball or a capsule, of the first `kinds` of those.
Shape any_part(Random& random, float size, std::uint32_t kinds) {
    const Vec3 half = to_float(random.in_cube(0.135) + DVec3{0.165, 0.165, 0.165}) * size;
    const std::uint32_t kind = random.below(kinds);
    if (kind == 0) return box(half);
    if (kind == 1) return rock(half.x + 0.12f * size, random);
    return kind == 2 ? ball(half.x / 2) : capsule(half.x / 2, half.y);
}

/// The most that the bodies' energy ever rose above its lowest so far, as the height that it would lift them.
/// Infinite if they are not asleep in time.
double lift_gained(Scene& scene, std::span<const BodyId> bodies, double seconds) {
    double lowest = std::numeric_limits<double>::infinity();
    double gained = 0;
    for (long tick = std::lround(seconds / kTick); tick > 0; --tick) {
        double energy = 0;
        double weight = 0;
        for (const BodyId body : bodies) {
            energy += scene.energy(body);
            weight += scene.mass(body) * kGravity;
        }
        lowest = std::min(lowest, energy / weight);
        gained = std::max(gained, energy / weight - lowest);
        if (std::ranges::none_of(bodies, [&](BodyId body) { return scene.state(body).awake; })) return gained;
        scene.step();
    }
    return std::numeric_limits<double>::infinity();
}

/// A contact is a stiff spring, which lifts a body by what it was pressed in: 0.1 mm under its own weight, twice that
/// when the weight comes suddenly, and after a blow a tenth of the margin within which contacts are found. Metres.
double spring_back(double size) { return 2e-4 + 1e-3 * size; }

TEST(Energy, NoCompoundInAnyPoseOnAnyFloorGainsItAndAllComeToRest) {
    for (int seed = 0; seed < 150; ++seed) {
        Random random(seed);
        const auto size = static_cast<float>(0.02 * std::pow(500, random.uniform()));
        const SurfaceMaterial material{.friction = static_cast<float>(random.uniform(0.3, 1)), .restitution = 0};
        Scene scene;
        add_any_floor(scene, random, size, material);

        // Round parts alone could roll for ever.
        std::vector<CompoundChild> parts(2 + random.below(5));
        for (std::size_t index = 0; index < parts.size(); ++index) {
            parts[index].shape = any_part(random, size, index < 2 ? 2 : 4);
            parts[index].transform = {to_float(random.in_cube(0.25 * size)), to_float(random.rotation())};
        }
        const BodyId body = scene.add({.shape = must(make_shape(parts)),
                                       .pose = {(random.in_cube(0.5) + DVec3{0, 1.5, 0}) * size, random.rotation()},
                                       .angular_velocity = to_float(random.in_cube(2 / std::sqrt(size))),
                                       .material = material});
        EXPECT_LT(lift_gained(scene, std::array{body}, 10 + 15 * std::sqrt(size)), spring_back(size)) << seed;
    }
}

TEST(Energy, HullRestsOnAnEdgeThatIsNotOnItsFlattestFace) {
    // The keel runs from the origin along X, between steep sides. The face behind it is far flatter than they are.
    const std::vector<Vec3> corners{{0, 0, 0},          {1, 0.001f, 0},     {-0.5f, 0.1f, 0.1f}, {-0.5f, 0.1f, -0.1f},
                                    {0.5f, 0.5f, 0.3f}, {0.5f, 0.5f, -0.3f}};
    const Shape hull = must(make_shape(must(build_convex_hull(corners))));
    Scene scene;
    scene.add_floor(kIce);
    const BodyId body = scene.add({.shape = hull, .material = kIce, .locked = kPlanarXY});
    EXPECT_LT(lift_gained(scene, std::array{body}, 1), 1e-4);
    EXPECT_NEAR((scene.state(body).pose * DVec3{1, 0.001, 0}).y, 0, 3e-4);
}

TEST(Energy, NoHeapOfLightAndHeavyThingsGainsIt) {
    for (int seed = 0; seed < 8; ++seed) {
        Random random(seed);
        const auto size = static_cast<float>(0.03 * std::pow(100, random.uniform()));
        const SurfaceMaterial material{.friction = static_cast<float>(random.uniform(0.3, 1)), .restitution = 0};
        Scene scene;
        scene.add_floor(material);
        for (int side = 0; side < 4; ++side) {
            const DQuat turn = axis_angle(DVec3{0, 1, 0}, side * kPi / 2);
            scene.add_static(box(Vec3{1, 6, 3} * size), {rotate(turn, DVec3{2, 5, 0} * size), turn}, material);
        }
        std::vector<BodyId> bodies(8);
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            const DVec3 place = random.in_cube(0.2) + DVec3{0, 0.8 + 1.4 * static_cast<double>(index), 0};
            const Shape shape = any_part(random, size, 2);
            bodies[index] = scene.add({.shape = shape,
                                       .pose = {place * size, random.rotation()},
                                       .density = static_cast<float>(10 * std::pow(1000, random.uniform())),
                                       .material = material});
        }

        // Bodies that strike each other on the rebound can overlap by that whole margin, and are lifted out of it.
        EXPECT_LT(lift_gained(scene, bodies, 4 + 8 * std::sqrt(size)), 0.01 * size) << seed;
    }
}

}  // namespace
}  // namespace tests
