#include "tests/physcore/dynamics/scene.h"
#include "tests/support/meshes.h"
#include "tests/support/thread_pool.h"

#include <gtest/gtest.h>

#include <iostream>
#include <vector>

namespace tests {
namespace {

/// Enough contacts and joints that every stage is shared out, with every kind of shape, motion and joint.
std::vector<BodyId> add_busy_scene(Scene& scene) {
    Random random(11);
    scene.add_static(mesh(make_terrain(16, 40, 0.1f)));
    scene.add({.shape = cube(2), .motion = Motion::kStatic, .trigger = true});
    scene.add({.shape = box({3, 0.5f, 0.2f}), .motion = Motion::kKinematic, .angular_velocity = {0, 2, 0}});
    scene.add(
        {.shape = chair(1), .pose = {{-15, 1, 0}}, .linear_velocity = {100, 0, 0}, .angular_velocity = {9, 20, 3}});
    const std::vector shapes{ball(0.3f), cube(0.28f), capsule(0.2f, 0.15f), rock(0.4f, random)};
    const std::vector<JointKind> kinds{PointJoint{.friction = 1},
                                       HingeJoint{.limit = AngleRange{-1, 1}, .motor = {.max_force = 9, .speed = 1}},
                                       SwingTwistJoint{0.3f, 0.6f, AngleRange{-0.2f, 0.2f}}, FixedJoint{},
                                       DistanceJoint{.mode = DistanceMode::kSpring, .length = 0.1f, .stiffness = 500}};
    std::vector<BodyId> bodies;
    for (int index = 0; index < 600; ++index) {
        const int row = index / 20 % 15;
        const DVec3 position{(index % 20 - 10) * 0.65, index < 300 ? 0.45 : 1.1, (row - 7) * 0.65};
        bodies.push_back(scene.add({.shape = shapes[random.below(4)],
                                    .pose = {position, random.rotation()},
                                    .linear_velocity = {0, -2, 0},
                                    .report_contacts = index % 7 == 0}));
        if (index % 8 == 1) {
            scene.join({.body_a = bodies[index - 1],
                        .body_b = bodies[index],
                        .kind = kinds[random.below(5)],
                        .frame = {position},
                        .break_impulse = 150});
        }
    }
    return bodies;
}

/// The state hash, with the order of events mixed in.
std::uint64_t play(const WorldDef& def) {
    Scene scene(def);
    const std::vector<BodyId> bodies = add_busy_scene(scene);
    std::uint64_t story = 0;
    std::size_t tick = 0;
    scene.run(0.5, [&] {
        const Events events = scene.world.events();
        for (const ContactEvent& event : events.contacts) story = story * 31 + event.body_a.index + event.points.size();
        for (const TriggerEvent& event : events.triggers) story = story * 31 + event.visitor.index;
        for (const JointBreakEvent& event : events.broken_joints) story = story * 31 + event.joint.index;
        must(scene.world.remove_body(bodies[17 * tick++]));
    });
    return scene.world.state_hash() ^ story;
}

TEST(Threads, OneHashOnOneTwoAndEight) {
    const std::uint64_t alone = play({});
    for (const int count : {2, 8}) EXPECT_EQ(play({.executor = make_thread_pool(count).get()}), alone) << count;
}

TEST(Threads, QueriesRunAtOnce) {
    Scene scene;
    const std::vector<BodyId> bodies = add_busy_scene(scene);
    const auto probe = [&](std::size_t index) {
        const DVec3 above = scene.position(bodies[index]) + DVec3{0, 5, 0};
        return must(scene.world.raycast({.origin = above, .direction = {0, -1, 0}})).value().body;
    };
    std::vector<BodyId> hits(bodies.size());
    make_thread_pool(4)->run(bodies.size(), [&](std::size_t index) { hits[index] = probe(index); });
    for (std::size_t index = 0; index < bodies.size(); ++index) EXPECT_EQ(hits[index], probe(index));
}

TEST(Determinism, OneHashWithAndWithoutAvx2) {
    const std::uint64_t hash = play({.simd = SimdLevel::kBaseline});
    EXPECT_EQ(play({.simd = SimdLevel::kBest}), hash);

    // For compare_hashes.cmake.
    std::cout << "state hash " << hash << '\n';
}

// Every compiler, optimisation level and processor must reach this state. Change the number only in a commit that
// means to change the simulation.
TEST(Determinism, HashIsTheSameInEveryBuild) { EXPECT_EQ(play({}), 8902881055419931944U); }

TEST(Determinism, OneHashWithEachBroadPhase) {
    const std::uint64_t hash = play({.broad_phase = BroadPhaseType::kAabbTree});
    EXPECT_EQ(play({.broad_phase = BroadPhaseType::kSweepAndPrune}), hash);
    EXPECT_EQ(play({.broad_phase = BroadPhaseType::kQuadtree}), hash);
}

TEST(Determinism, HashNoticesTheSmallestChange) {
    Scene scene;
    const BodyId body = scene.add({.shape = ball(1)});
    const std::uint64_t hash = scene.world.state_hash();
    must(scene.world.set_velocity(body, {}, {0, 0, 1e-30f}));
    EXPECT_NE(scene.world.state_hash(), hash);
}

}  // namespace
}  // namespace tests
