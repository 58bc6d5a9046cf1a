// Bodies against closed forms and conservation laws.

#include "tests/physcore/dynamics/scene.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace tests {
namespace {

TEST(FreeFlight, ProjectileFollowsItsParabola) {
    Scene scene;
    const BodyId shot = scene.add({.shape = ball(0.1f), .linear_velocity = {10, 15, -4}});
    const BodyId light = scene.add({.shape = ball(0.1f), .pose = {{0, 0, 9}}, .gravity_scale = 0.25f});
    scene.run(2);

    // Semi-implicit Euler falls farther by half a substep's worth.
    const double drop = kGravity * 2 * (2 + kSubstep) / 2;
    EXPECT_LT(distance(scene.position(shot), DVec3{20, 30 - drop, -8}), 1e-3);
    EXPECT_NEAR(scene.velocity(shot).y, 15 - 2 * kGravity, 1e-3);
    EXPECT_NEAR(scene.position(light).y, -drop / 4, 1e-3);
}

TEST(FreeFlight, DragDividesTheVelocityEachTick) {
    Scene scene(kSpace);
    const BodyId body = scene.add({.shape = cube(1),
                                   .linear_velocity = {8, 0, 0},
                                   .angular_velocity = {0, 3, 0},
                                   .linear_drag = 2,
                                   .angular_drag = 0.5f});
    scene.run(1);
    EXPECT_NEAR(scene.velocity(body).x, 8 / std::pow(1 + 2 * kTick, 60), 1e-4);
    EXPECT_NEAR(scene.spin(body).y, 3 / std::pow(1 + 0.5 * kTick, 60), 1e-4);
}

TEST(FreeFlight, ForcesAddUpAndLastOneTick) {
    Scene scene(kSpace);
    const BodyId body = scene.add({.shape = cube(0.5f), .density = 6});
    must(scene.world.apply_force(body, {60, 0, 0}));
    must(scene.world.apply_force(body, {120, 0, 0}, DVec3{0, 0, 0.5}));
    must(scene.world.apply_torque(body, {0, 30, 0}));
    scene.run(0.5);

    // The mass is 6 and the inertia 1.
    EXPECT_NEAR(scene.velocity(body).x, 180 * kTick / 6, 1e-5);
    EXPECT_NEAR(scene.spin(body).y, (60 + 30) * kTick, 1e-5);
}

TEST(FreeFlight, ImpulsesActAboutTheGivenCenterOfMass) {
    Scene scene(kSpace);
    const MassProperties mass{.mass = 2, .center = {1, 0, 0}, .inertia = Mat3::diagonal({3, 4, 5})};
    const BodyId body = scene.add({.shape = cube(2), .mass = mass});
    must(scene.world.apply_impulse(body, {0, 0, 8}, DVec3{0, 0, 0}));
    must(scene.world.apply_angular_impulse(body, {0, 4, 0}));
    EXPECT_EQ(scene.velocity(body), (Vec3{0, 0, 4}));
    EXPECT_EQ(scene.spin(body), (Vec3{0, 3, 0}));

    scene.run(1);
    EXPECT_LT(distance(scene.state(body).center_of_mass, DVec3{1, 0, 4}), 1e-5);
    EXPECT_LT(distance(scene.position(body), DVec3{1 - std::cos(3), 0, 4 + std::sin(3)}), 1e-4);
}

TEST(FreeFlight, TumblingBoxKeepsMomentumAndEnergy) {
    for (const Vec3 spin : {Vec3{0.1f, 5, 0.1f}, Vec3{3, 7, -4}, Vec3{30, 50, 20}, Vec3{0.05f, 0.1f, 0.1f}}) {
        Scene scene(kSpace);
        const BodyId body = scene.add({.shape = box({0.1f, 0.5f, 1}), .angular_velocity = spin});
        const DVec3 momentum = scene.angular_momentum(body);
        const double energy = scene.kinetic_energy(body);
        scene.run(10, [&] {
            ASSERT_LT(distance(scene.angular_momentum(body), momentum), 1e-3 * length(momentum));
            ASSERT_NEAR(scene.kinetic_energy(body), energy, 2e-4 * energy);
        });
    }
}

TEST(FreeFlight, SymmetricTopPrecessesAtEulersRate) {
    Scene scene(kSpace);
    const MassProperties mass{.mass = 1, .inertia = Mat3::diagonal({2, 3, 2})};
    const BodyId top = scene.add({.shape = cube(1), .angular_velocity = {1, 6, 0}, .mass = mass});
    const double period =
        scene.period(10, [&] { return unrotate(scene.state(top).pose.rotation, to_double(scene.spin(top))).x; });
    EXPECT_NEAR(period, 2 * kPi / (6 * (3.0 - 2) / 2), 2e-3);
}

TEST(FreeFlight, InterpolationRunsBetweenTheLastTwoPoses) {
    Scene scene(kSpace);
    const BodyId body = scene.add({.shape = ball(1), .linear_velocity = {6, 0, 0}, .angular_velocity = {0, 0, 30}});
    scene.run(2 * kTick);
    for (const float fraction : {0.0f, 0.25f, 1.0f}) {
        const DTransform pose = must(scene.world.interpolated_pose(body, fraction));
        EXPECT_NEAR(pose.position.x, 0.1 * (1 + fraction), 1e-6);
        EXPECT_NEAR(pose.rotation.z, std::sin(0.25 * (1 + fraction)), 1e-6);
    }
    must(scene.world.set_pose(body, {{5, 5, 5}}));
    EXPECT_EQ(must(scene.world.interpolated_pose(body, 0)).position, (DVec3{5, 5, 5}));
}

TEST(LockedAxes, PlanarSceneStaysInItsPlane) {
    Scene scene;
    scene.add_static(box({50, 1, 50}), {{0, -1, 0}, axis_angle(DVec3{1, 0, 0}, 0.2)});
    const BodyId body = scene.add({.shape = box({0.5f, 0.3f, 0.2f}),
                                   .pose = {{0, 2, 0}, axis_angle(DVec3{0, 0, 1}, 0.5)},
                                   .linear_velocity = {2, 0, 5},
                                   .angular_velocity = {3, 3, 3},
                                   .locked = kPlanarXY});
    must(scene.world.apply_impulse(body, {0, 0, 100}, DVec3{1, 1, 1}));
    EXPECT_TRUE(scene.settle(body, 6));
    const DTransform pose = scene.state(body).pose;
    EXPECT_EQ(pose.position.z, 0);
    EXPECT_EQ(pose.rotation.x, 0);
    EXPECT_EQ(pose.rotation.y, 0);
    EXPECT_GT(pose.position.x, 1);
    EXPECT_GT(pose.position.y, 0.3);
}

TEST(LockedAxes, FreeAxisHasTheInertiaAboutThatAxis) {
    Scene scene(kSpace);
    const BodyId body = scene.add({.shape = cube(1),
                                   .pose = {{}, axis_angle(DVec3{1, 0, 0}, kPi / 4)},
                                   .mass = MassProperties{.mass = 1, .inertia = Mat3::diagonal({4, 1, 5})},
                                   .locked = kPlanarXY});
    must(scene.world.apply_angular_impulse(body, {0, 0, 6}));
    EXPECT_NEAR(scene.spin(body).z, 6 / ((1 + 5) / 2.0), 1e-5);
}

double rebound(const Shape& shape, double height, const SurfaceMaterial& of_body, const SurfaceMaterial& of_floor) {
    Scene scene;
    scene.add_floor(of_floor);
    const BodyId body = scene.add({.shape = shape, .pose = {{0, 0.25 + height, 0}}, .material = of_body});
    scene.run(std::sqrt(2 * height / kGravity) + 2 * kTick);
    double top = 0;
    scene.run(1.5, [&] { top = std::max(top, scene.position(body).y - 0.25); });
    return top;
}

TEST(Bounce, HeightIsRestitutionSquared) {
    for (const float restitution : {0.5f, 0.8f, 1.0f}) {
        for (const double height : {1.0, 2.03, 5.0}) {
            const SurfaceMaterial material{.restitution = restitution};
            const double expected = restitution * restitution * height;

            // The integrator loses half a substep of travel, going up as coming down.
            const double tolerance = 0.005 * expected + std::sqrt(2 * kGravity * height) * kSubstep;
            EXPECT_NEAR(rebound(ball(0.25f), height, material, material), expected, tolerance);
            EXPECT_NEAR(rebound(cube(0.25f), height, material, material), expected, tolerance);
        }
    }
}

TEST(Bounce, SlowImpactStaysDown) {
    const SurfaceMaterial rubber{.restitution = 0.9f};
    EXPECT_LT(rebound(ball(0.25f), 0.03, rubber, rubber), 1e-4);
}

TEST(Materials, CombineByTheLaterRule) {
    for (const auto& [rule, expected] : {std::pair{Combine::kMinimum, 0.5},
                                         {Combine::kAverage, 0.7},
                                         {Combine::kMaximum, 0.9},
                                         {Combine::kProduct, 0.45}}) {
        const double height =
            rebound(ball(0.25f), 3, {.restitution = 0.5f}, {.restitution = 0.9f, .restitution_combine = rule});
        EXPECT_NEAR(std::sqrt(height / 3), expected, 0.01);

        Scene scene;
        scene.add_floor({.friction = 0.9f});
        const BodyId slider = scene.add({.shape = box({0.5f, 0.1f, 0.5f}),
                                         .pose = {{0, 0.1, 0}},
                                         .linear_velocity = {8, 0, 0},
                                         .material = {.friction = 0.5f, .friction_combine = rule}});
        scene.run(0.5);
        EXPECT_NEAR((8 - scene.velocity(slider).x) / (0.5 * kGravity), expected, 0.005);
    }
}

TEST(Materials, ComeFromTheChildThatIsTouched) {
    Scene scene;
    const Shape tile = box({5, 1, 5});
    scene.add_static(must(make_shape({{tile, {{0, -1, -5}}, kIce}, {tile, {{0, -1, 5}}}})));
    const BodyId on_ice = scene.add({.shape = cube(0.2f), .pose = {{0, 0.2, -5}}, .linear_velocity = {2, 0, 0}});
    const BodyId on_stone = scene.add({.shape = cube(0.2f), .pose = {{0, 0.2, 5}}, .linear_velocity = {2, 0, 0}});
    scene.run(1);
    EXPECT_NEAR(scene.velocity(on_ice).x, 2, 1e-3);
    EXPECT_NEAR(scene.velocity(on_stone).x, 0, 1e-3);
}

/// Gravity leans by `angle` toward `heading`, so that the floor is a slope.
WorldDef slope(double angle, double heading = 0) {
    const DVec3 down{std::sin(angle) * std::cos(heading), -std::cos(angle), std::sin(angle) * std::sin(heading)};
    return {.gravity = to_float(down * kGravity), .sleep = false};
}

TEST(Friction, BoxSticksBelowTheFrictionAngleAndSlidesAbove) {
    const SurfaceMaterial material{.friction = 0.5f};
    const double critical = std::atan(0.5);
    for (const double heading : {0.0, 0.5, kPi / 4, 2.0}) {
        for (const double angle : {critical - 0.02, critical + 0.02, 0.7}) {
            Scene scene(slope(angle, heading));
            scene.add_floor(material);
            const BodyId body =
                scene.add({.shape = box({0.6f, 0.2f, 0.4f}), .pose = {{0, 0.2, 0}}, .material = material});
            scene.run(1);
            const BodyState before = scene.state(body);
            scene.run(2);
            const double gain = 2 * std::max(0.0, kGravity * (std::sin(angle) - 0.5 * std::cos(angle)));
            const DVec3 expected{gain * std::cos(heading), 0, gain * std::sin(heading)};
            EXPECT_LT(distance(to_double(scene.velocity(body) - before.linear_velocity), expected), 1e-4 + 0.01 * gain)
                << angle << ' ' << heading;
            if (angle < critical) EXPECT_LT(distance(scene.position(body), DVec3{0, 0.2, 0}), 1e-3);
            if (angle < critical) EXPECT_LT(distance(scene.position(body), before.pose.position), 1e-5);
        }
    }
}

TEST(Friction, SphereRollsAtFiveSeventhsOfTheSlide) {
    Scene scene(slope(0.3));
    scene.add_floor();
    const BodyId body = scene.add({.shape = ball(0.25f), .pose = {{0, 0.25, 0}}});
    scene.run(4, [&] { ASSERT_NEAR(scene.position(body).y, 0.25, 5e-4); });
    const double speed = 5.0 / 7 * kGravity * std::sin(0.3) * 4;
    EXPECT_NEAR(scene.velocity(body).x, speed, 0.002 * speed);
    EXPECT_NEAR(scene.spin(body).z * -0.25, speed, 0.002 * speed);
}

TEST(Friction, SkiddingSphereEndsRollingAtFiveSevenths) {
    Scene scene;
    scene.add_static(flat_mesh(20, 10));
    const BodyId body = scene.add({.shape = ball(0.1f), .pose = {{0, 0.1, 0}}, .linear_velocity = {5.6f, 0, 4.2f}});
    scene.run(2);
    EXPECT_LT(distance(scene.velocity(body), Vec3{4, 0, 3}), 0.01);
}

TEST(Friction, SpinningTableSlowsAsItsFeetSlide) {
    Scene scene;
    scene.add_floor();
    const BodyId body =
        scene.add({.shape = box({0.5f, 0.1f, 0.5f}), .pose = {{0, 0.1, 0}}, .angular_velocity = {0, 10, 0}});
    scene.run(0.2);

    // The weight rests on the four corners.
    const double slowing = 0.6 * kGravity * std::sqrt(0.5) / (1.0 / 6);
    EXPECT_NEAR(scene.spin(body).y, 10 - slowing * 0.2, 0.05);
}

TEST(Momentum, HeadOnCollisionMatchesNewton) {
    for (const float restitution : {0.0f, 0.5f, 1.0f}) {
        Scene scene(kSpace);
        const SurfaceMaterial material{.restitution = restitution};
        const BodyId a =
            scene.add({.shape = ball(0.5f), .linear_velocity = {6, 0, 0}, .density = 100, .material = material});
        const BodyId b = scene.add({.shape = ball(0.5f),
                                    .pose = {{3.03, 0, 0}},
                                    .linear_velocity = {-2, 0, 0},
                                    .density = 300,
                                    .material = material});
        scene.run(1);
        EXPECT_NEAR(scene.velocity(a).x, -6 * restitution, 1e-3);
        EXPECT_NEAR(scene.velocity(b).x, 2 * restitution, 1e-3);
    }
}

TEST(Momentum, GlancingCollisionsKeepMomentumAndMakeNoEnergy) {
    Random random(3);
    for (int trial = 0; trial < 30; ++trial) {
        Scene scene(kSpace);
        const BodyId a = scene.add({.shape = rock(0.6f, random),
                                    .pose = {{-2, 0, 0}, random.rotation()},
                                    .linear_velocity = {4, 0, 0},
                                    .angular_velocity = to_float(random.in_cube(2))});
        const BodyId b =
            scene.add({.shape = box({0.2f, 0.5f, 0.7f}), .pose = {random.in_cube(0.25), random.rotation()}});
        const auto linear = [&](BodyId body) { return to_double(scene.velocity(body)) * scene.mass(body); };
        const auto angular = [&](BodyId body) {
            return scene.angular_momentum(body) + cross(scene.state(body).center_of_mass, linear(body));
        };
        const DVec3 momentum = linear(a);
        const DVec3 moment = angular(a);
        const double energy = scene.kinetic_energy(a);
        scene.run(1);
        ASSERT_GT(length(scene.velocity(b)), 0.1);
        EXPECT_LT(distance(linear(a) + linear(b), momentum), 1e-4 * length(momentum));

        // Anchors lag by up to a tick's travel, 7 cm.
        EXPECT_LT(distance(angular(a) + angular(b), moment), 0.02 * length(momentum)) << trial;
        EXPECT_LT(scene.kinetic_energy(a) + scene.kinetic_energy(b), energy);
    }
}

TEST(Kinematic, ReachesItsTargetInOneTickAndIgnoresPushes) {
    Scene scene;
    const BodyId body = scene.add({.shape = cube(1), .motion = Motion::kKinematic});
    scene.add({.shape = cube(1), .pose = {{2, 0, 0}}, .density = 1e5f});
    const DTransform target{{0.5, 0.1, 0}, axis_angle(normalize(DVec3{1, 2, 3}), 1.0)};
    must(scene.world.move_kinematic(body, target));
    must(scene.world.apply_impulse(body, {1e6f, 0, 0}));
    scene.step();
    EXPECT_LT(distance(scene.position(body), target.position), 1e-6);
    EXPECT_LT(distance(scene.state(body).pose.rotation.xyz(), target.rotation.xyz()), 1e-6);
}

TEST(Kinematic, MeshPlatformCarriesWhatSleptOnIt) {
    Scene scene;
    const BodyId platform = scene.add({.shape = flat_mesh(3, 2), .motion = Motion::kKinematic});
    const BodyId crate = scene.add({.shape = cube(0.3f), .pose = {{0, 0.3, 0}}});
    ASSERT_TRUE(scene.settle(crate, 2));
    must(scene.world.set_velocity(platform, {1, 0.5f, 0}));
    scene.run(3);
    EXPECT_LT(distance(scene.velocity(crate), Vec3{1, 0.5f, 0}), 1e-3);
    EXPECT_NEAR(scene.position(crate).y, 1.8, 1e-3);

    must(scene.world.set_velocity(platform, {}));
    EXPECT_TRUE(scene.settle(crate, 3));
    EXPECT_FALSE(scene.state(platform).awake);
}

}  // namespace
}  // namespace tests
