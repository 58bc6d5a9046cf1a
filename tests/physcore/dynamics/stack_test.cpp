// Stacks, heavy loads and chains, at the default settings. What is rigid keeps its size, so the expected values are
// those that the scenes are built with.

#include "tests/physcore/dynamics/scene.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tests {
namespace {

BodyId add_weighing(Scene& scene, const Shape& shape, const DTransform& pose, double kilograms) {
    const BodyId body = scene.add({.shape = shape, .pose = pose, .density = 1});
    BodyDef def = must(scene.world.definition(body));
    def.density = static_cast<float>(kilograms / def.mass->mass);
    def.mass.reset();
    must(scene.world.redefine(body, def));
    return body;
}

/// Untidily, and with `gap` of a box's height between each and the next. Gives the top one.
BodyId add_tower(Scene& scene, int count, Vec3 size, double gap = 0) {
    Random random(1);
    BodyId top;
    for (int level = 0; level < count; ++level) {
        const DVec3 place{random.uniform(-0.03, 0.03), (1 + gap) * level + 0.5, random.uniform(-0.03, 0.03)};
        top =
            scene.add({.shape = box(size / 2.0f),
                       .pose = {multiply(place, to_double(size)), axis_angle(DVec3{0, 1, 0}, random.uniform(0, 0.2))}});
    }
    return top;
}

TEST(Stacks, HeavyBoxStandsOnOneAHundredTimesLighter) {
    Scene scene(kNoSleep);
    scene.add_floor();
    const BodyId light = scene.add({.shape = cube(0.5f), .pose = {{0, 0.5, 0}}, .density = 10});
    const BodyId heavy = scene.add({.shape = cube(0.5f), .pose = {{0.1, 1.5, 0.05}}, .density = 1000});
    scene.run(10);
    EXPECT_LT(distance(scene.position(light), DVec3{0, 0.5, 0}), 0.01);
    EXPECT_LT(distance(scene.position(heavy), DVec3{0.1, 1.5, 0.05}), 0.02);
    EXPECT_LT(length(scene.velocity(heavy)), 1e-3);
}

TEST(Stacks, TowerOfTenStandsAndSleeps) {
    Scene scene;
    scene.add_floor();
    Random random(1);
    BodyId top;
    DVec3 start;
    for (int level = 0; level < 10; ++level) {
        start = {random.uniform(-0.05, 0.05), 0.5 + level, random.uniform(-0.05, 0.05)};
        top = scene.add({.shape = cube(0.5f), .pose = {start, axis_angle(DVec3{0, 1, 0}, random.uniform(0, 0.3))}});
    }
    EXPECT_TRUE(scene.settle(top, 10));
    EXPECT_LT(distance(scene.position(top), start), 0.02);
}

TEST(Stacks, TrayBearsMoreBoxesThanThereAreColours) {
    Scene scene;
    scene.add_floor();
    const BodyId tray = scene.add({.shape = box({3, 0.2f, 3}), .pose = {{0, 0.2, 0}}});
    std::vector<BodyId> boxes;
    for (int x = 0; x < 10; ++x) {
        for (int z = 0; z < 10; ++z)
            boxes.push_back(scene.add({.shape = cube(0.2f), .pose = {{x * 0.5 - 2.25, 0.6, z * 0.5 - 2.25}}}));
    }
    EXPECT_TRUE(scene.settle(tray, 3));
    for (const BodyId body : boxes) EXPECT_NEAR(scene.position(body).y, 0.6, 1e-3);
}

TEST(Stacks, TowersAndBoardsKeepTheirHeightAtAnyScale) {
    struct Pile {
        int count;
        Vec3 proportions;
    };
    for (const float size : {0.01f, 0.05f, 0.5f, 10.0f}) {
        for (const Pile& pile : {Pile{2, {1, 1, 1}}, {8, {1, 1, 1}}, {18, {1, 1, 1}}, {20, {1, 1 / 30.0f, 0.7f}}}) {
            SCOPED_TRACE(testing::Message() << pile.count << " of " << size << " m");
            Scene scene;
            scene.add_floor();
            const BodyId top = add_tower(scene, pile.count, pile.proportions * size);
            const DVec3 start = scene.position(top);
            EXPECT_TRUE(scene.settle(top, 2 + 4 * std::sqrt(size)));
            EXPECT_LT(distance(scene.position(top), start), 0.01 * start.y);
        }
    }
}

TEST(Stacks, SlenderTowerStandsAwakeWithoutCreeping) {
    Scene scene(kNoSleep);
    scene.add_static(flat_mesh(5, 3));
    const BodyId top = add_tower(scene, 40, {0.02f, 0.02f, 0.02f});
    const DVec3 start = scene.position(top);
    scene.run(2);
    EXPECT_LT(distance(scene.position(top), start), 1e-5);
}

TEST(Stacks, BoardsThatAreDroppedApartLandInTheirOrder) {
    for (const float size : {0.03f, 0.3f, 3.0f}) {
        Scene scene;
        scene.add_floor();
        const BodyId top = add_tower(scene, 12, Vec3{1, 1 / 30.0f, 0.7f} * size, 1);
        EXPECT_TRUE(scene.settle(top, 2 + 4 * std::sqrt(size))) << size;
        EXPECT_NEAR(scene.position(top).y, 11.5 * size / 30, 0.01 * 12 * size / 30) << size;
    }
}

TEST(Stacks, TowerFallsOnlyOnceItsWeightIsBeyondItsBase) {
    // The cubes on the lowest have their centre of mass 10 steps along, and that cube ends at 0.5.
    for (const double step : {0.047, 0.053}) {
        Scene scene;
        scene.add_floor();
        BodyId top;
        for (int level = 0; level < 20; ++level)
            top = scene.add({.shape = cube(0.025f), .pose = {DVec3{step * level, level + 0.5, 0} * 0.05}});
        scene.run(1.5);
        EXPECT_EQ(scene.position(top).y > 0.97, step < 0.05) << step;
    }
}

TEST(Stacks, PyramidOfDiceTooDenseToSolveDirectlyKeepsItsHeight) {
    constexpr int kLayers = 7;
    Scene scene;
    scene.add_floor();
    BodyId top;
    for (int layer = 0; layer < kLayers; ++layer) {
        for (int row = 0; row < kLayers - layer; ++row) {
            for (int column = 0; column < kLayers - layer; ++column) {
                const DVec3 place{row + layer / 2.0, layer + 0.5, column + layer / 2.0};
                top = scene.add({.shape = cube(0.005f), .pose = {place * 0.01}});
            }
        }
    }
    EXPECT_TRUE(scene.settle(top, 1));
    EXPECT_NEAR(scene.position(top).y, 0.01 * (kLayers - 0.5), 0.005 * 0.01 * kLayers);
}

TEST(Stacks, RideALiftAndReportTheirWeight) {
    Scene scene;
    const BodyId lift = scene.add({.shape = box({1, 0.1f, 1}),
                                   .motion = Motion::kKinematic,
                                   .pose = {{0, -0.1, 0}},
                                   .linear_velocity = {0, 0.5f, 0},
                                   .report_contacts = true});
    const BodyId top = add_tower(scene, 12, {0.05f, 0.05f, 0.05f});
    scene.run(1);
    EXPECT_NEAR(scene.position(lift).y, 0.4, 1e-6);
    EXPECT_NEAR(scene.position(top).y, 0.5 + 11.5 * 0.05, 1e-4);
    double borne = 0;
    for (const ContactEvent& event : scene.world.events().contacts) {
        for (const ContactEventPoint& point : event.points) borne += point.normal_impulse;
    }
    const double weight = 12 * scene.mass(top) * kGravity;
    EXPECT_NEAR(borne / kTick, weight, 1e-3 * weight);
}

TEST(HeavyLoads, SinkByUnderFiveMillimetresAtRestAndWhenDropped) {
    for (const double ratio : {10.0, 100.0, 1000.0, 1e5}) {
        for (const double drop : {0.0, 2.0}) {
            SCOPED_TRACE(testing::Message() << ratio << " to 1, from " << drop << " m");
            Scene scene;
            scene.add_static(flat_mesh(20, 1));
            const BodyId light = add_weighing(scene, cube(0.25f), {{0, 0.25, 0}}, 1);
            const BodyId heavy = add_weighing(scene, cube(0.25f), {{0.05, 0.75 + drop, 0.02}}, ratio);
            scene.run(2, [&] { ASSERT_GT(scene.position(heavy).y, 0.745); });
            EXPECT_LT(distance(scene.position(light), DVec3{0, 0.25, 0}), 0.005);
            EXPECT_FALSE(scene.state(heavy).awake);
        }
    }
}

TEST(HeavyLoads, RamStopsAtWhatItPinsToTheWall) {
    Scene scene({.gravity = {}});
    scene.add_static(box({1, 5, 5}), {{1, 0, 0}}, kIce);
    add_weighing(scene, cube(0.1f), {{-0.1, 0, 0}}, 1);
    const BodyId ram = add_weighing(scene, cube(0.5f), {{-2, 0, 0}}, 1000);
    must(scene.world.set_velocity(ram, {5, 0, 0}));
    scene.run(0.5, [&] { ASSERT_LT(scene.position(ram).x, -0.695); });
    EXPECT_LE(scene.velocity(ram).x, 0);
}

TEST(HeavyLoads, SlideOnASledAsCoulombSays) {
    for (const float tilt : {0.25f, 0.35f}) {
        Scene scene({.gravity = Vec3{std::sin(tilt), -std::cos(tilt), 0} * kGravity, .sleep = false});
        scene.add_floor({.friction = 0.3f});
        add_weighing(scene, box({0.5f, 0.05f, 0.5f}), {{0, 0.05, 0}}, 1);
        const BodyId load = add_weighing(scene, box({0.3f, 0.1f, 0.3f}), {{0, 0.2, 0}}, 1000);
        scene.run(1);
        EXPECT_NEAR(scene.velocity(load).x, std::max(0.0, kGravity * (std::sin(tilt) - 0.3 * std::cos(tilt))), 2e-3);
    }
}

TEST(HeavyLoads, BounceOffALightPlateAsOffTheFloor) {
    const SurfaceMaterial rubber{.restitution = 0.7f};
    Scene scene;
    scene.add_floor(rubber);
    scene.add({.shape = box({0.5f, 0.05f, 0.5f}), .pose = {{0, 0.05, 0}}, .density = 10, .material = rubber});
    const BodyId weight = scene.add({.shape = ball(0.3f), .pose = {{0, 2.4, 0}}, .density = 8000, .material = rubber});
    scene.run(0.7);
    double top = 0;
    scene.run(0.7, [&] { top = std::max(top, scene.position(weight).y - 0.4); });

    // Between dynamic bodies the approach is taken as the tick begins, so it lacks up to a tick's gravity.
    const double speed = 0.7 * (std::sqrt(2 * kGravity * 2) - kGravity * kTick);
    EXPECT_GT(top, speed * speed / (2 * kGravity) - speed * kSubstep);
    EXPECT_LT(top, 0.7 * 0.7 * 2);
}

struct Chain {
    int link_count = 0;
    double link_length = 0;

    /// Of the ball at its end. Each link weighs 1 kg.
    double weight = 0;
    JointKind kind;
};

/// Lets it go from level, and watches its first swing and a half.
void expect_chain_holds(const Chain& chain) {
    const auto link = static_cast<float>(chain.link_length);
    const bool ropes = std::holds_alternative<DistanceJoint>(chain.kind);
    const bool hinges = std::holds_alternative<HingeJoint>(chain.kind);
    Scene scene(kNoSleep);
    std::vector<BodyId> bodies;
    for (int index = 0; index <= chain.link_count; ++index) {
        const bool last = index == chain.link_count;
        const DVec3 center{link * (index + (last ? 2 : 0.5)), 0, 0};
        const Shape shape = last ? ball(2 * link) : ropes ? ball(link / 5) : capsule(link / 5, 0.3f * link);
        const BodyId body =
            add_weighing(scene, shape, {center, axis_angle(DVec3{0, 0, 1}, kPi / 2)}, last ? chain.weight : 1);
        JointDef def{index > 0 ? bodies.back() : BodyId{}, body, chain.kind,
                     joint_frame({link * index, 0, 0}, hinges ? DVec3{0, 0, 1} : DVec3{1, 0, 0})};
        if (ropes) {
            def.frame = {index > 0 ? scene.position(bodies.back()) : DVec3{}};
            def.frame_b = DTransform{center};
        }
        scene.join(def);
        bodies.push_back(body);
    }
    const double reach = link * (chain.link_count + 2);
    double lowest = 0;
    scene.run(1.2 * std::sqrt(reach), [&] {
        double energy = 0;
        for (const BodyId body : bodies) energy += scene.energy(body);
        ASSERT_LT(energy, 1e-3 * chain.weight * kGravity * reach);
        ASSERT_LT(length(scene.position(bodies.back())), 1.005 * reach);
        lowest = std::min(lowest, scene.position(bodies.back()).y);
    });
    EXPECT_LT(lowest, -0.95 * reach);
}

TEST(HeavyChains, KeepTheirLengthAndGainNoEnergy) {
    for (const Chain& chain : {Chain{50, 0.1, 100, PointJoint{}},
                               {50, 0.1, 1000, PointJoint{}},
                               {20, 0.01, 1000, PointJoint{}},
                               {5, 1, 1e5, PointJoint{}},
                               {12, 0.1, 1000, HingeJoint{.friction = 0.1f}},
                               {12, 0.1, 1000, SwingTwistJoint{.twist_limit = AngleRange{-0.3f, 0.3f}}},
                               {12, 0.1, 1000, DistanceJoint{.mode = DistanceMode::kRope}}}) {
        SCOPED_TRACE(testing::Message() << chain.link_count << " links of kind " << chain.kind.index());
        expect_chain_holds(chain);
    }
}

TEST(HeavyChains, PassTheirLoadToASpringAndAWinch) {
    Scene scene(kNoSleep);
    const BodyId hook = add_weighing(scene, ball(0.05f), {{0, -1, 0}}, 1);
    const BodyId load = add_weighing(scene, ball(0.3f), {{0, -2, 0}}, 999);
    const DistanceJoint spring{.mode = DistanceMode::kSpring, .stiffness = 1e5f, .damping = 2e4f};
    const JointId top = scene.join({.body_b = hook, .kind = spring, .frame_b = DTransform{{0, -1, 0}}});
    DistanceJoint rope{.mode = DistanceMode::kRope, .length = 1};
    const JointId winch = scene.join({hook, load, rope, {{0, -1, 0}}, DTransform{{0, -2, 0}}});
    scene.run(1.5);
    const double weight = 1000 * kGravity;
    EXPECT_NEAR(scene.position(load).y, -2 - weight / 1e5, 1e-3);
    EXPECT_NEAR(length(scene.state(top).impulse), weight * kTick, 1e-3 * weight * kTick);

    rope.motor = {.max_force = 2e4f, .speed = -0.2f};
    must(scene.world.set_joint(winch, rope));
    scene.run(1.5);
    EXPECT_NEAR(scene.velocity(load).y, 0.2, 1e-3);
}

}  // namespace
}  // namespace tests
