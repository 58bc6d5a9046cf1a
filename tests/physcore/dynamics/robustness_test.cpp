// Scenes that engines are known to get wrong.

#include "tests/physcore/dynamics/scene.h"
#include "tests/support/meshes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tests {
namespace {

/// The exact bounds of a compound of boxes.
Aabb extent(const Shape& compound, const DTransform& pose) {
    Aabb bounds;
    for (const CompoundChild& child : compound.children())
        bounds.add(child.shape.bounds(to_float(pose) * child.transform));
    return bounds;
}

/// Sends a ball, a box and a capsule over the ground that `lay` adds, whose top is y = 0 from x = -10 to 10.
void expect_smooth_crossing(FunctionRef<void(Scene&)> lay) {
    const DQuat on_its_side = axis_angle(DVec3{1, 0, 0}, kPi / 2);
    for (const Shape& shape : {ball(0.25f), cube(0.25f), capsule(0.25f, 0.3f)}) {
        for (const float speed : {0.5f, 4.0f, 20.0f}) {
            SCOPED_TRACE(testing::Message() << "shape " << static_cast<int>(shape.type()) << " at " << speed << " m/s");
            Scene scene;
            lay(scene);
            const BodyId body =
                scene.add({.shape = shape, .pose = {{-0.3 * speed - 0.31, 0.25, 0.1}, on_its_side}, .material = kIce});
            scene.run(0.2);
            const Vec3 velocity{speed, 0, speed / 10};
            must(scene.world.set_velocity(body, velocity));
            double hop = 0;
            scene.run(0.6 + 0.6 / speed, [&] { hop = std::max(hop, std::abs(scene.position(body).y - 0.25)); });
            EXPECT_LT(hop, 3e-4);
            EXPECT_LT(distance(scene.velocity(body), velocity), 2e-3 * speed);
        }
    }
}

TEST(Seams, NothingHopsBetweenFlushTriangles) {
    const Shape ground = flat_mesh(10, 20);
    expect_smooth_crossing([&](Scene& scene) { scene.add_static(ground); });
}

TEST(Seams, NothingHopsBetweenSeparateTiles) {
    expect_smooth_crossing([](Scene& scene) {
        for (int x = -9; x <= 9; x += 2) scene.add_static(box({1, 0.5f, 5}), {{1.0 * x, -0.5, 0}});
    });
}

TEST(Seams, NothingHopsBetweenSeparateMeshes) {
    MeshGeometry slab;
    add_box(slab, {{-5, -1, -5}, {5, 0, 5}});
    expect_smooth_crossing([&](Scene& scene) {
        scene.add_static(flat_mesh(5, 3), {{-5, 0, 0}});
        scene.add_static(mesh(slab), {{5, 0, 0}});
    });
}

TEST(Overlap, IsPushedOutWithoutSpeedByInverseMass) {
    Scene scene({.gravity = {}});
    const BodyId light = scene.add({.shape = ball(0.5f), .density = 100});
    const BodyId heavy = scene.add({.shape = ball(0.5f), .pose = {{0.6, 0, 0}}, .density = 300});
    scene.run(2, [&] { ASSERT_LT(length(scene.velocity(light)), 0.01); });
    EXPECT_NEAR(scene.position(light).x, -0.3, 2e-3);
    EXPECT_NEAR(scene.position(heavy).x, 0.7, 2e-3);
}

BodyId add_wall(Scene& scene, bool as_mesh) {
    MeshGeometry geometry;
    add_box(geometry, {{0, -20, -20}, {0.01f, 20, 20}});
    return as_mesh ? scene.add_static(mesh(geometry)) : scene.add_static(box({0.005f, 20, 20}), {{0.005, 0, 0}});
}

TEST(FastBodies, SphereAt200StopsAtACentimetreWall) {
    for (const bool as_mesh : {false, true}) {
        for (const float radius : {0.005f, 0.05f, 0.5f}) {
            for (double start = -10; start < -6.6; start += 0.37) {
                Scene scene({.gravity = {}});
                add_wall(scene, as_mesh);
                const BodyId shot = scene.add(
                    {.shape = ball(radius), .pose = {{start, 1, 2}}, .linear_velocity = {200, 0, 0}, .material = kIce});
                scene.run(0.25, [&] { ASSERT_LT(scene.position(shot).x, -0.9 * radius); });
                EXPECT_NEAR(scene.position(shot).x, -radius, 0.02 * radius);
                EXPECT_LT(length(scene.velocity(shot)), 0.05);
            }
        }
    }
}

TEST(FastBodies, CardThatLandsFlatStopsAtACentimetreWall) {
    for (const float speed : {5.0f, 20.0f, 60.0f}) {
        for (int lead = 0; lead < 20; ++lead) {
            Scene scene({.gravity = {}});
            add_wall(scene, lead % 2 == 0);
            const BodyId card = scene.add({.shape = box({0.0005f, 0.5f, 0.4f}),
                                           .pose = {{-(2 + lead / 20.0) * speed * kTick, 0, 0}},
                                           .linear_velocity = {speed, 0, 0}});
            scene.run(0.2, [&] { ASSERT_LT(scene.position(card).x, 0.002) << speed << ' ' << lead; });
        }
    }
}

TEST(FastBodies, DiscreteSphereJumpsTheWall) {
    Scene scene({.gravity = {}});
    add_wall(scene, false);
    const BodyId shot =
        scene.add({.shape = ball(0.1f), .pose = {{-5, 0, 0}}, .linear_velocity = {200, 0, 0}, .continuous = false});
    scene.run(0.1);
    EXPECT_NEAR(scene.position(shot).x, 15, 1e-4);
}

TEST(FastBodies, SpinningCompoundStopsAtACentimetreWall) {
    // From its centre of mass to a front foot.
    constexpr double kChairRadius = 0.65;
    Random random(5);
    const Shape shape = chair(1);
    for (int trial = 0; trial < 40; ++trial) {
        Scene scene({.gravity = {}});
        add_wall(scene, trial % 2 == 0);
        const BodyId body = scene.add({.shape = shape,
                                       .pose = {{random.uniform(-8, -3), 0, 0}, random.rotation()},
                                       .linear_velocity = {trial % 4 < 2 ? 200.0f : 30.0f, 0, 0},
                                       .angular_velocity = to_float(random.direction() * random.uniform(5, 60))});
        const double energy = scene.kinetic_energy(body);
        double farthest = -1;
        double retreat = 0;
        scene.run(0.7, [&] {
            const BodyState state = scene.state(body);
            const double nearest = extent(shape, state.pose).high.x;
            if (nearest <= farthest) return;
            farthest = nearest;
            const double turning = std::hypot(state.angular_velocity.y, state.angular_velocity.z) * kChairRadius;
            retreat = std::max(0.0, turning - state.linear_velocity.x) * kTick;
        });

        // It is not stopped in mid air. But it is seen only between ticks, and after striking early in one it is clear
        // of the wall by as much as its fastest corner then retreats in a tick.
        EXPECT_GT(farthest, -0.01 - std::min(retreat, 0.24)) << trial;
        EXPECT_LT(farthest, 0.02) << trial;
        EXPECT_LT(scene.velocity(body).x, 0.01) << trial;
        EXPECT_LT(scene.kinetic_energy(body), energy) << trial;
    }
}

TEST(FastBodies, BulletGivesItsMomentumToAThinDynamicPlate) {
    Scene scene({.gravity = {}});
    const BodyId plate = scene.add({.shape = box({0.005f, 0.5f, 0.5f})});
    const BodyId shot = scene.add({.shape = ball(0.02f),
                                   .pose = {{-5, 0, 0}},
                                   .linear_velocity = {200, 0, 0},
                                   .density = 8000,
                                   .material = kIce});
    scene.run(0.2);
    const double shared = 200 * scene.mass(shot) / (scene.mass(shot) + scene.mass(plate));
    EXPECT_NEAR(scene.velocity(plate).x, shared, 0.01 * shared);
    EXPECT_LT(scene.position(shot).x, scene.position(plate).x);
}

TEST(FastBodies, BodyKnockedFromRestStopsAtTheWall) {
    Scene scene({.gravity = {}});
    add_wall(scene, true);
    const SurfaceMaterial steel{.restitution = 0};
    const BodyId struck = scene.add({.shape = ball(0.05f), .pose = {{-0.5, 0, 0}}, .material = steel});
    scene.add({.shape = ball(0.05f),
               .pose = {{-3.97, 0.05, 0}},
               .linear_velocity = {200, 0, 0},
               .density = 1e4f,
               .material = steel});
    double farthest = -1;
    scene.run(0.1, [&] { farthest = std::max(farthest, scene.position(struck).x); });
    EXPECT_NEAR(farthest, -0.05, 0.015);
}

/// A blade of 2 m that turns by a radian in each tick, and a pebble that lies in wait just within its reach.
TEST(FastBodies, SpinningBladeStrikesAPebbleWhereverItLies) {
    enum Mount : std::uint8_t { kLoose, kHinged, kDriven };
    for (const Mount mount : {kLoose, kHinged, kDriven}) {
        for (const bool awake : {true, false}) {
            for (int place = 0; place < 8; ++place) {
                SCOPED_TRACE(testing::Message()
                             << "mount " << int{mount} << ", awake " << awake << ", place " << place);
                Scene scene({.gravity = {}});
                const BodyId blade = scene.add({.shape = box({1, 0.01f, 0.1f}),
                                                .motion = mount == kDriven ? Motion::kKinematic : Motion::kDynamic,
                                                .angular_velocity = {0, 0, 60},
                                                .density = 8000,
                                                .material = kIce});
                if (mount == kHinged)
                    scene.join({.body_b = blade, .kind = HingeJoint{}, .frame = joint_frame({}, {0, 0, 1})});
                const double angle = 0.3 + 0.27 * place;
                const DVec3 outward{std::cos(angle), std::sin(angle), 0};
                const BodyId pebble =
                    scene.add({.shape = ball(0.02f), .pose = {outward * 0.8}, .material = kIce, .awake = awake});

                // The blade's other end would come round only in the fourth tick after the first has passed.
                scene.run((std::ceil(angle) + 1) * kTick);

                // A light thing that does not bounce leaves at the speed of the point that strikes it.
                EXPECT_GT(length(scene.velocity(pebble)), 0.9 * 60 * 0.8);
            }
        }
    }
}

TEST(FastBodies, SpinningBladeLeavesAPebbleBeyondItsReach) {
    Scene scene({.gravity = {}});
    const BodyId blade = scene.add({.shape = box({1, 0.01f, 0.1f}), .angular_velocity = {0, 0, 60}});
    const BodyId pebble = scene.add({.shape = ball(0.02f), .pose = {{0, 0.8, 0.15}}});
    scene.run(1);
    EXPECT_EQ(scene.velocity(pebble), Vec3{});
    EXPECT_NEAR(scene.spin(blade).z, 60, 1e-2);
}

TEST(FastBodies, NearMissIsNotDeflected) {
    for (const float speed : {8.0f, 200.0f}) {
        for (double start = -5; start < -4.8; start += 0.03) {
            Scene scene({.gravity = {}});
            scene.add_static(cube(1), {{0, -1, 0}});
            const BodyId shot =
                scene.add({.shape = ball(0.3f), .pose = {{start, 0.31, 0}}, .linear_velocity = {speed, 0, 0}});
            scene.run(1);
            EXPECT_EQ(scene.velocity(shot), (Vec3{speed, 0, 0})) << start;
        }
    }
}

TEST(FastBodies, SlenderRodsLandWithoutGainingEnergy) {
    Random random(8);
    for (int trial = 0; trial < 20; ++trial) {
        Scene scene;
        scene.add_static(flat_mesh(50, 2));
        const BodyId rod = scene.add({.shape = trial % 2 == 0 ? box({0.01f, 1, 0.015f}) : capsule(0.01f, 1),
                                      .pose = {{0, 3, 0}, random.rotation()},
                                      .angular_velocity = to_float(random.in_cube(8))});
        const double energy = scene.energy(rod);
        scene.run(4, [&] { ASSERT_LT(scene.energy(rod), 1.001 * energy) << trial; });
        EXPECT_NEAR(scene.position(rod).y, 0.0125, 0.006) << trial;
    }
}

TEST(Distance, SceneFarFromTheOriginBehavesTheSame) {
    const auto play = [](DVec3 origin) {
        Scene scene;
        Random random(2);
        scene.add_static(mesh(make_terrain(8, 20, 0.5f)), {origin});
        const std::vector bodies{
            scene.add({.shape = ball(0.2f), .pose = {origin + DVec3{3, 2, 0}}, .linear_velocity = {1, 0, 1}}),
            scene.add({.shape = chair(1), .pose = {origin + DVec3{0, 2, 3}, random.rotation()}}),
            scene.add({.shape = rock(0.05f, random), .pose = {origin + DVec3{-3, 2, 0}}}),
            scene.add({.shape = cube(0.2f), .pose = {origin + DVec3{1, 5, 0}}})};
        scene.join(
            {.body_b = bodies.back(), .kind = HingeJoint{}, .frame = joint_frame(origin + DVec3{0, 5, 0}, {0, 0, 1})});
        scene.run(3);
        std::vector<DVec3> positions(bodies.size());
        std::ranges::transform(bodies, positions.begin(), [&](BodyId body) { return scene.position(body) - origin; });
        return positions;
    };
    const std::vector<DVec3> here = play({});
    const std::vector<DVec3> there = play({3000, -3000, 3000});
    for (std::size_t index = 0; index < here.size(); ++index)
        EXPECT_LT(distance(here[index], there[index]), 1e-3) << index;
}

/// A ring of 24 staves on a disc of 8 wedges, so that many parts meet the ground at once.
Shape tub(float size) {
    std::vector<CompoundChild> parts;
    for (int stave = 0; stave < 24; ++stave) {
        const Quat turn = axis_angle(Vec3{0, 1, 0}, stave * kPi / 12);
        parts.push_back({box(Vec3{0.02f, 0.3f, 0.065f} * size), {rotate(turn, Vec3{0.5f, 0.3f, 0} * size), turn}});
        if (stave % 3 == 0)
            parts.push_back(
                {box(Vec3{0.22f, 0.02f, 0.18f} * size), {rotate(turn, Vec3{0.24f, 0.02f, 0} * size), turn}});
    }
    return must(make_shape(parts));
}

TEST(Props, StandWithoutJitterOrCreepAtAnySize) {
    for (const float size : {0.01f, 1.0f, 2500.0f}) {
        for (const Shape& shape : {chair(size), tub(size)}) {
            Scene scene(kNoSleep);
            scene.add_static(flat_mesh(5 * size, 7));
            const BodyId prop = scene.add({.shape = shape, .density = size > 1 ? 5.0f : 500.0f});
            scene.run(2);
            const DVec3 rest = scene.state(prop).center_of_mass;
            EXPECT_LT(length(scene.position(prop)), 1e-4 + 2e-4 * size) << size;
            double wander = 0;
            scene.run(5, [&] { wander = std::max(wander, distance(scene.state(prop).center_of_mass, rest)); });
            EXPECT_LT(wander, 1e-5 * size) << size;
        }
    }
}

TEST(Props, DroppedChairComesToRestOnTheGroundAtAnySize) {
    Random random(4);
    for (const float size : {0.01f, 0.1f, 1.0f, 100.0f}) {
        const Shape shape = chair(size);
        const Shape ground = flat_mesh(20 * size, 5);
        for (int trial = 0; trial < 8; ++trial) {
            Scene scene;
            scene.add_static(ground);
            const BodyId prop = scene.add({.shape = shape, .pose = {{0, 2.0 * size, 0}, random.rotation()}});

            // A chair of 1 m has 8 s. Under one gravity a larger one makes the same motion, slower by the root of its
            // size, so it has that much longer. A small one keeps 2 s for what does not shrink, such as the tick.
            const double seconds = size < 1 ? 2 + 6 * std::sqrt(size) : 8 * std::sqrt(size);
            EXPECT_TRUE(scene.settle(prop, seconds)) << size << ' ' << trial;
            EXPECT_NEAR(extent(shape, scene.state(prop).pose).low.y, 0, 2e-4 + 2e-4 * size) << size << ' ' << trial;
        }
    }
}

/// A thin, open cone of 64 facets, as a cooked cup is.
Shape cup(float size) {
    std::vector<CompoundChild> facets;
    for (int facet = 0; facet < 64; ++facet) {
        std::vector<Vec3> corners;
        for (int corner = 0; corner < 8; ++corner) {
            const int column = facet / 2 + corner % 2;
            const float height = static_cast<float>(facet % 2 + (corner >> 1) % 2) / 2;
            const Vec3 on_wall{0.3f + 0.1f * height + (corner < 4 ? 0 : 0.008f), height, 0};
            corners.push_back(rotate(axis_angle(Vec3{0, 1, 0}, column * kPi / 16), on_wall * size));
        }
        facets.push_back({must(make_shape(must(build_convex_hull(corners))))});
    }
    return must(make_shape(facets));
}

TEST(Props, CupOnItsSideStopsRockingOnOneFacet) {
    Random random(1);
    for (const float size : {0.01f, 0.05f, 0.15f}) {
        const Shape shape = cup(size);
        for (int trial = 0; trial < 3; ++trial) {
            Scene scene;
            scene.add_static(flat_mesh(50 * size, 1));
            const DQuat on_its_side = axis_angle(DVec3{1, 0, 0}, 1.6) * axis_angle(DVec3{0, 1, 0}, random.uniform());
            EXPECT_TRUE(scene.settle(scene.add({.shape = shape, .pose = {{0, 0.6 * size, 0}, on_its_side}}), 5))
                << size;
        }
    }
}

TEST(Props, BodyBalancedOnAPointFallsAtTheInvertedPendulumsRate) {
    const std::vector<Vec3> corners{
        {0, -0.5f, 0}, {0.3f, 0.5f, 0}, {-0.3f, 0.5f, 0}, {0, 0.5f, 0.3f}, {0, 0.5f, -0.3f}};
    for (const Shape& shape : {must(make_shape(must(build_convex_hull(corners)))), capsule(0.1f, 0.4f)}) {
        Scene scene(kNoSleep);
        scene.add_static(flat_mesh(5, 1), {{1, 0, 2}});
        const BodyId body = scene.add({.shape = shape,
                                       .pose = {{0, 0.5, 0}},
                                       .linear_velocity = {-5e-5f, 0, 0},
                                       .angular_velocity = {0, 0, 1e-4f},
                                       .mass = MassProperties{.mass = 1, .inertia = Mat3::identity() * 0.1f}});
        scene.run(0.7);
        const double early = length(scene.spin(body));
        scene.run(0.5);

        // The weight acts about the tip, or about the centre of the capsule's cap.
        const double rate = std::sqrt(kGravity * (shape.hull() != nullptr ? 0.5 : 0.4) / (0.1 + 0.5 * 0.5));
        EXPECT_NEAR(std::log(length(scene.spin(body)) / early) / 0.5, rate, 0.04 * rate);
    }
}

TEST(Props, WeightedBallRocksAtItsPeriodAndGainsNothing) {
    Scene scene(kNoSleep);
    scene.add_floor();
    const MassProperties mass{.mass = 1, .center = {0, -0.05f, 0}, .inertia = Mat3::diagonal({0.004f, 0.004f, 0.004f})};
    const BodyId toy =
        scene.add({.shape = ball(0.1f), .pose = {{0, 0.1, 0}, axis_angle(DVec3{0, 0, 1}, 0.1)}, .mass = mass});
    const auto tilt = [&] { return 2 * scene.state(toy).pose.rotation.z; };
    EXPECT_NEAR(scene.period(3, tilt), 2 * kPi * std::sqrt((0.004 + 0.05 * 0.05) / (kGravity * 0.05)), 0.01);
    scene.run(10, [&] { ASSERT_LT(std::abs(tilt()), 0.101); });
}

}  // namespace
}  // namespace tests
