#include "tests/physcore/dynamics/scene.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tests {
namespace {

const DTransform kAboutZ = joint_frame({}, {0, 0, 1});

/// 2 kg with an inertia of 0.5 about every axis.
BodyDef weight_at(DVec3 position) {
    return {
        .shape = ball(0.1f), .pose = {position}, .mass = MassProperties{.mass = 2, .inertia = Mat3::identity() * 0.5f}};
}

TEST(Pendulum, PeriodMatchesOnEveryKindOfPivot) {
    const double swing = 0.2;
    const DVec3 start{std::sin(swing), -std::cos(swing), 0};
    const auto period_of = [&](double inertia) {
        return 2 * kPi * std::sqrt(inertia / (2 * kGravity)) * (1 + swing * swing / 16);
    };
    const std::vector<JointKind> kinds{PointJoint{}, HingeJoint{}, SwingTwistJoint{}, DistanceJoint{},
                                       DistanceJoint{.mode = DistanceMode::kRope}};
    for (const JointKind& kind : kinds) {
        Scene scene(kNoSleep);
        const BodyId bob = scene.add(weight_at(start));
        const bool turns_bob = !std::holds_alternative<DistanceJoint>(kind);
        scene.join({.body_b = bob, .kind = kind, .frame = kAboutZ, .frame_b = turns_bob ? kAboutZ : DTransform{start}});
        EXPECT_NEAR(scene.period(10, [&] { return scene.position(bob).x; }), period_of(turns_bob ? 2.5 : 2), 1e-3)
            << kind.index();
    }
}

TEST(Pendulum, WideSwingKeepsItsEnergy) {
    Scene scene(kNoSleep);
    const BodyId bob = scene.add({.shape = ball(0.02f), .pose = {{1, 0, 0}}});
    const JointId pivot = scene.join({.body_b = bob, .kind = HingeJoint{}, .frame = kAboutZ});
    scene.run(10, [&] {
        ASSERT_NEAR(scene.energy(bob) / (scene.mass(bob) * kGravity), 0, 0.02);
        ASSERT_LT(scene.state(pivot).distance, 5e-4);
    });
}

JointId hang_spring(Scene& scene, BodyId body, DistanceJoint spring) {
    spring.mode = DistanceMode::kSpring;
    spring.length = 1;
    return scene.join({.body_b = body, .kind = spring, .frame_b = DTransform{scene.position(body)}});
}

TEST(Spring, PeriodSagAndAmplitudeMatchHooke) {
    Scene scene(kNoSleep);
    const BodyId bob = scene.add(weight_at({0, -1, 0}));
    hang_spring(scene, bob, {.stiffness = 80});
    const double sag = 2 * kGravity / 80;
    EXPECT_NEAR(scene.period(10, [&] { return scene.position(bob).y + 1 + sag; }), 2 * kPi * std::sqrt(2.0 / 80), 1e-3);
    double lowest = 0;
    scene.run(1, [&] { lowest = std::min(lowest, scene.position(bob).y); });
    EXPECT_NEAR(lowest, -1 - 2 * sag, 0.01 * sag);
}

TEST(Spring, DampingDecaysAsTheClosedForm) {
    Scene scene(kSpace);
    const BodyId bob = scene.add(weight_at({1.5, 0, 0}));
    hang_spring(scene, bob, {.stiffness = 80, .damping = 2});
    const double omega = std::sqrt(40 - 0.25);
    double time = 0;
    scene.run(3, [&] {
        time += kTick;
        const double expected =
            0.5 * std::exp(-time / 2) * (std::cos(omega * time) + std::sin(omega * time) / (2 * omega));
        ASSERT_NEAR(scene.position(bob).x - 1, expected, 0.01);
    });
}

TEST(Spring, StaysStableWhenVeryStiffAndKeepsToItsLimits) {
    Scene scene({.sleep = false, .filter = [](FilterWord, FilterWord) { return false; }});
    const JointId stiff = hang_spring(scene, scene.add(weight_at({0, -1.2, 0})), {.stiffness = 1e9f});
    const JointId stretched =
        hang_spring(scene, scene.add(weight_at({0, -0.9, 0})), {.stiffness = 1, .max_length = 1.05f});
    const JointId squeezed = hang_spring(scene, scene.add(weight_at({0, 1, 0})), {.stiffness = 1, .min_length = 0.6f});
    scene.run(1);
    EXPECT_NEAR(scene.state(stiff).distance, 1, 1e-3);
    EXPECT_NEAR(scene.state(stretched).distance, 1.05, 1e-3);
    EXPECT_NEAR(scene.state(squeezed).distance, 0.6, 1e-3);
}

TEST(Rope, IsSlackUntilTautAndWinchesIn) {
    Scene scene;
    const BodyId bob = scene.add(weight_at({0, -1, 0}));
    DistanceJoint rope{.mode = DistanceMode::kRope, .length = 3};
    const JointId joint = scene.join({.body_b = bob, .kind = rope, .frame_b = DTransform{{0, -1, 0}}});
    scene.run(0.5);
    EXPECT_NEAR(scene.velocity(bob).y, -kGravity / 2, 1e-4);
    scene.run(1, [&] { ASSERT_LT(scene.state(joint).distance, 3.001); });
    EXPECT_NEAR(scene.position(bob).y, -3, 1e-3);

    rope.motor = {.max_force = 1000, .speed = -0.5f};
    must(scene.world.set_joint(joint, rope));
    scene.run(2);
    EXPECT_NEAR(scene.position(bob).y, -2, 0.01);
}

TEST(Hinge, LimitsStopASmallBodyOnALongArm) {
    for (const double side : {-1.0, 1.0}) {
        Scene scene;
        const BodyId bob = scene.add({.shape = ball(0.02f), .pose = {{2 * side, 0, 0}}});
        const JointId hinge =
            scene.join({.body_b = bob, .kind = HingeJoint{.limit = AngleRange{-0.5f, 0.8f}}, .frame = kAboutZ});
        scene.run(2, [&] { ASSERT_NEAR(scene.state(hinge).twist, 0.15, 0.652); });
        EXPECT_NEAR(scene.state(hinge).twist, side > 0 ? -0.5 : 0.8, 1e-3);
        EXPECT_FALSE(scene.state(bob).awake);
    }
}

TEST(Hinge, HoldsItsAxisUnderLoad) {
    Scene scene(kNoSleep);
    const BodyId door = scene.add({.shape = box({0.5f, 1, 0.02f}),
                                   .pose = {{0.5, 0, 0}},
                                   .linear_velocity = {0, 0, -1},
                                   .angular_velocity = {0, 2, 0}});
    const JointId hinge =
        scene.join({.body_b = door, .kind = HingeJoint{}, .frame = joint_frame({0, 0.8, 0}, {0, 1, 0})});
    scene.run(5, [&] { ASSERT_LT(scene.state(hinge).swing, 1e-3); });
    EXPECT_NEAR(scene.spin(door).y, 2, 0.01);
    const double weight = scene.mass(door) * kGravity;
    EXPECT_NEAR(scene.state(hinge).impulse.y, weight * kTick, 0.01 * weight * kTick);
}

TEST(Hinge, MotorSpeedsUpAtItsTorqueThenHoldsItsSpeed) {
    Scene scene({.gravity = {}});
    const BodyId wheel = scene.add(weight_at({}));
    const JointId hinge =
        scene.join({.body_b = wheel, .kind = HingeJoint{.motor = {.max_force = 2, .speed = 6}}, .frame = kAboutZ});
    scene.run(1);
    EXPECT_NEAR(scene.spin(wheel).z, 2 / 0.5, 1e-3);
    scene.run(1);
    EXPECT_NEAR(scene.spin(wheel).z, 6, 1e-4);

    // A motor this slow would pass for rest.
    must(scene.world.set_joint(hinge, HingeJoint{.motor = {.max_force = 100, .speed = 0.001f}}));
    EXPECT_FALSE(scene.settle(wheel, 2));
}

TEST(Hinge, ServoSwingsAtItsFrequencyAndSettlesOnItsTarget) {
    Scene scene(kSpace);
    const BodyId arm = scene.add(weight_at({1, 0, 0}));
    HingeJoint servo{.motor = {.max_force = 1e4f, .target = 1, .hertz = 1, .damping_ratio = 0}};
    const JointId hinge = scene.join({.body_b = arm, .kind = servo, .frame = kAboutZ});
    EXPECT_NEAR(scene.period(4, [&] { return scene.state(hinge).twist - 1.0; }), 1, 0.005);
    servo.motor.damping_ratio = 1;
    must(scene.world.set_joint(hinge, servo));
    scene.run(2);
    EXPECT_NEAR(scene.state(hinge).twist, 1, 1e-3);
}

TEST(JointFriction, SlowsAtItsTorqueAboutAnyAxis) {
    const std::vector<JointKind> kinds{HingeJoint{.friction = 1}, PointJoint{.friction = 1},
                                       SwingTwistJoint{.max_swing_y = 3, .max_swing_z = 3, .friction = 1}};
    for (const JointKind& kind : kinds) {
        Scene scene(kSpace);
        const Vec3 axis = std::holds_alternative<HingeJoint>(kind) ? Vec3{0, 0, 1} : normalize(Vec3{1, 2, 2});
        const BodyId wheel = scene.add(weight_at({}));
        scene.join({.body_b = wheel, .kind = kind, .frame = kAboutZ});
        must(scene.world.set_velocity(wheel, {}, axis * 3));
        scene.run(1);
        EXPECT_LT(distance(scene.spin(wheel), axis), 2e-3) << kind.index();
        scene.run(1);
        EXPECT_LT(length(scene.spin(wheel)), 1e-5) << kind.index();
    }
}

TEST(SwingTwist, StopsAtItsEllipseAndItsTwistLimits) {
    const SwingTwistJoint shoulder{.max_swing_y = 0.4f, .max_swing_z = 0.9f, .twist_limit = AngleRange{-0.2f, 0.3f}};
    const auto pushed_by = [&](Vec3 torque) {
        Scene scene(kSpace);
        BodyDef def = weight_at({0.5, 0, 0});
        def.angular_drag = def.linear_drag = 5;
        const BodyId limb = scene.add(def);
        const JointId joint = scene.join({.body_b = limb, .kind = shoulder});
        scene.run(3, [&] { must(scene.world.apply_torque(limb, torque)); });
        return scene.state(joint);
    };
    EXPECT_NEAR(pushed_by({0, 10, 0}).swing, 0.4, 2e-3);
    EXPECT_NEAR(pushed_by({0, 0, -10}).swing, 0.9, 2e-3);
    EXPECT_NEAR(pushed_by({10, 0, 0}).twist, 0.3, 2e-3);
    EXPECT_NEAR(pushed_by({-10, 0, 0}).twist, -0.2, 2e-3);

    const JointState between = pushed_by({0, 10, 4});
    const Vec3 axis = normalize(cross(Vec3{1, 0, 0}, rotate(between.rotation, Vec3{1, 0, 0})));
    EXPECT_NEAR(between.swing * std::hypot(axis.y / 0.4, axis.z / 0.9), 1, 5e-3);
    EXPECT_GT(std::min(axis.y, axis.z), 0.2);
}

TEST(SwingTwist, MotorReachesItsTarget) {
    Scene scene(kSpace);
    const BodyId limb = scene.add({.shape = capsule(0.05f, 0.2f), .pose = {{0, 0.25, 0}}});
    const Quat target = axis_angle(normalize(Vec3{1, 1, -1}), 0.6);
    const JointId joint = scene.join({.body_b = limb,
                                      .kind = SwingTwistJoint{.motor = {.max_torque = 20, .target = target}},
                                      .frame = joint_frame({}, {0, 1, 0})});
    scene.run(1.5);
    EXPECT_LT(distance(scene.state(joint).rotation.xyz(), target.xyz()), 1e-3);
}

TEST(Fixed, TwoBodiesMoveAsOne) {
    Scene scene(kSpace);
    const BodyId a = scene.add(weight_at({-1, 0, 0}));
    const BodyId b = scene.add(weight_at({1, 0, 0}));
    const JointId weld = scene.join({.body_a = a, .body_b = b, .kind = FixedJoint{}});
    must(scene.world.apply_impulse(b, {0, 10, 0}));
    scene.run(3, [&] { ASSERT_LT(scene.state(weld).distance + scene.state(weld).swing, 1e-3); });

    // Together they have 4 kg and an inertia of 5.
    EXPECT_LT(distance(scene.velocity(a) + scene.velocity(b), Vec3{0, 5, 0}), 1e-3);
    EXPECT_NEAR(scene.spin(a).z, 2, 0.005);
}

TEST(Joints, WorkBetweenBodiesWithLockedAxes) {
    Scene scene(kNoSleep);
    BodyDef def = weight_at({0.1, -1, 0});
    def.locked = kPlanarXY;
    const BodyId bob = scene.add(def);
    scene.join({.body_b = bob, .kind = HingeJoint{}, .frame = kAboutZ});
    EXPECT_NEAR(scene.period(6, [&] { return scene.position(bob).x; }), 2 * kPi * std::sqrt(2.5 / (2 * kGravity)),
                0.01);
}

TEST(Joints, KinematicBodyDragsASleeper) {
    Scene scene;
    const BodyId crane = scene.add({.shape = cube(0.1f), .motion = Motion::kKinematic});
    const BodyId load = scene.add(weight_at({0, -1, 0}));
    scene.join({.body_a = crane, .body_b = load, .kind = FixedJoint{}});
    ASSERT_TRUE(scene.settle(load, 2));
    must(scene.world.set_velocity(crane, {0.001f, 0, 0}));
    scene.run(3);
    EXPECT_NEAR(scene.position(load).x, 0.003, 1e-4);
}

TEST(Joints, KeepTheirBodiesFromCollidingUnlessAsked) {
    for (const bool collide : {false, true}) {
        Scene scene(kSpace);
        const BodyId a = scene.add({.shape = ball(0.5f)});
        const BodyId b = scene.add({.shape = ball(0.5f), .pose = {{0.5, 0, 0}}});
        const JointId rope = scene.join({.body_a = a,
                                         .body_b = b,
                                         .kind = DistanceJoint{.mode = DistanceMode::kRope, .length = 5},
                                         .collide = collide});
        scene.run(1);
        EXPECT_NEAR(distance(scene.position(a), scene.position(b)), collide ? 1 : 0.5, 0.01);
        must(scene.world.remove_joint(rope));
        scene.run(1);
        EXPECT_NEAR(distance(scene.position(a), scene.position(b)), 1, 0.01);
    }
}

TEST(Breaking, HappensJustAboveTheLoadAndIsReported) {
    // A weight held out at 2 m.
    const auto impulse = static_cast<float>(2 * kGravity * kTick);
    for (const bool angular : {false, true}) {
        for (const float strength : {0.95f, 1.3f}) {
            Scene scene;
            const BodyId load = scene.add(weight_at({2, 0, 0}));
            JointDef def{.body_b = load, .kind = FixedJoint{}};
            (angular ? def.break_angular_impulse : def.break_impulse) = strength * impulse * (angular ? 2.0f : 1.0f);
            const JointId joint = scene.join(def);
            std::vector<JointBreakEvent> breaks;
            scene.run(1, [&] { std::ranges::copy(scene.world.events().broken_joints, std::back_inserter(breaks)); });
            ASSERT_EQ(breaks.size(), strength < 1 ? 1U : 0U);
            EXPECT_EQ(scene.world.contains(joint), breaks.empty());
            EXPECT_EQ(scene.position(load).y > -0.01, breaks.empty());
            if (breaks.empty()) continue;
            EXPECT_EQ(breaks[0].joint, joint);
            EXPECT_EQ(breaks[0].body_b, load);
            EXPECT_NEAR(breaks[0].impulse, impulse, 0.1 * impulse);
        }
    }
}

struct Swing {
    double widest_gap = 0;

    /// As a share of what the chain gives up by hanging straight down.
    double most_energy_gained = 0;
};

/// Lets go of twenty links of 25 cm that are held out level. The last is heavier by `end_weight`.
Swing swing_chain(float end_weight) {
    Scene scene(kNoSleep);
    const DQuat along_x = axis_angle(DVec3{0, 0, 1}, kPi / 2);
    std::vector<JointId> joints;
    std::vector<BodyId> links{BodyId{}};
    double fall = 0;
    for (int link = 0; link < 20; ++link) {
        const DVec3 center{0.125 + link * 0.25, 0, 0};
        links.push_back(scene.add({.shape = capsule(0.03f, 0.09f),
                                   .pose = {center, along_x},
                                   .density = link == 19 ? 1000 * end_weight : 1000}));
        joints.push_back(scene.join({links[link], links.back(), PointJoint{}, {{link * 0.25, 0, 0}}}));
        fall += scene.mass(links.back()) * kGravity * center.x;
    }
    Swing swing;
    scene.run(5, [&] {
        double energy = 0;
        for (int link = 0; link < 20; ++link) {
            swing.widest_gap = std::max<double>(swing.widest_gap, scene.state(joints[link]).distance);
            energy += scene.energy(links[link + 1]);
        }
        swing.most_energy_gained = std::max(swing.most_energy_gained, energy / fall);
    });
    return swing;
}

TEST(Chain, TwentyLinksHoldThroughAFullSwing) {
    for (const float end_weight : {1.0f, 10.0f, 1000.0f}) {
        const Swing swing = swing_chain(end_weight);
        EXPECT_LT(swing.widest_gap, 0.01) << end_weight;
        EXPECT_LT(swing.most_energy_gained, 1e-3) << end_weight;
    }
}

TEST(Chain, LimpFigureFallsTogetherAndSleeps) {
    Random random(6);
    for (int trial = 0; trial < 4; ++trial) {
        Scene scene;
        scene.add_static(flat_mesh(20, 4));
        const DTransform frame{{0, 2, 0}, random.rotation()};
        const BodyId trunk = scene.add({.shape = capsule(0.15f, 0.2f), .pose = frame, .density = 1000});
        std::vector<JointId> joints;
        for (const DVec3 root : {DVec3{0.16, 0.3, 0}, {-0.16, 0.3, 0}, {0.16, -0.3, 0}, {-0.16, -0.3, 0}}) {
            const DVec3 out = normalize(root);
            const auto limb_at = [&](double reach) {
                return scene.add({.shape = capsule(0.06f, 0.14f),
                                  .pose = frame * DTransform{root + out * reach, rotation_between(DVec3{0, 1, 0}, out)},
                                  .density = 1000});
            };
            const BodyId upper = limb_at(0.2);
            joints.push_back(scene.join({trunk, upper, SwingTwistJoint{1.2f, 0.7f, AngleRange{-0.5f, 0.5f}, {}, 0.5f},
                                         frame * joint_frame(root, out)}));
            joints.push_back(scene.join({upper, limb_at(0.6), HingeJoint{AngleRange{0, 2.3f}, {}, 0.3f},
                                         frame * joint_frame(root + out * 0.4, {0, 0, 1})}));
        }
        double widest = 0;
        scene.run(6, [&] {
            for (const JointId joint : joints) widest = std::max<double>(widest, scene.state(joint).distance);
        });
        EXPECT_LT(widest, 0.01) << trial;
        EXPECT_FALSE(scene.state(trunk).awake) << trial;
    }
}

}  // namespace
}  // namespace tests
