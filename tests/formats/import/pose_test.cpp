#include "formats/import/pose.h"

#include "formats/import/placed_mesh.h"

#include <gtest/gtest.h>

namespace formats {
namespace {

constexpr double kHalfTurn = physcore::trig::kPi;

/// A shoulder at the origin and a hand 100 units along X, in a file in centimetres.
Scene arm_scene() {
    Scene scene{.root = make_affine({}, {}, {0.01, 0.01, 0.01})};
    const Affine reach{.translation = {100, 0, 0}};
    scene.nodes = {{.name = "shoulder", .children = {1}, .world = scene.root},
                   {.name = "hand", .parent = 0, .local = reach, .world = scene.root * reach}};
    return scene;
}

DVec3 hand_at(const Scene& scene, const ClipChannel& channel, double seconds) {
    return sample_clip(scene, {.channels = {channel}}, seconds)[1].translation;
}

/// The keys are floats.
constexpr double kKeyRounding = 1e-6;

TEST(Pose, RotationsTurnAtAnEvenRateTheShorterWay) {
    const auto sine = static_cast<float>(std::sin(kHalfTurn / 3));
    for (const float side : {1.0f, -1.0f}) {
        const ClipChannel turn{
            0, ChannelTarget::kRotation, Interpolation::kLinear, {1, 3}, {0, 0, 0, 1, 0, 0, side * sine, side * 0.5f}};
        for (const double share : {0.0, 0.25, 0.9, 1.0}) {
            const double angle = share * 2 * kHalfTurn / 3;
            EXPECT_LT(length(hand_at(arm_scene(), turn, 1 + 2 * share) - DVec3{std::cos(angle), std::sin(angle), 0}),
                      kKeyRounding);
        }
    }
}

TEST(Pose, StepsAndEndsHold) {
    const ClipChannel lift{1, ChannelTarget::kTranslation, Interpolation::kStep, {1, 2}, {0, 100, 0, 0, 200, 0}};
    EXPECT_DOUBLE_EQ(hand_at(arm_scene(), lift, 0).y, 1);
    EXPECT_DOUBLE_EQ(hand_at(arm_scene(), lift, 1.99).y, 1);
    EXPECT_DOUBLE_EQ(hand_at(arm_scene(), lift, 9).y, 2);
}

TEST(Pose, ACubicChannelReproducesACubic) {
    // y = t^3 + t, from 0 to 2.
    const ClipChannel lift{1,
                           ChannelTarget::kTranslation,
                           Interpolation::kCubicSpline,
                           {0, 2},
                           {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 13, 0, 0, 10, 0, 0, 0, 0}};
    for (const double t : {0.3, 1.0, 1.7}) EXPECT_NEAR(hand_at(arm_scene(), lift, t).y, (t * t * t + t) / 100, 1e-12);
}

TEST(Pose, WhatIsNotAnimatedKeepsItsTurnScaleAndMirror) {
    Scene scene = arm_scene();
    scene.nodes[0].local = make_affine({}, physcore::axis_angle(DVec3{0, 0, 1}, kHalfTurn / 2), {2, -1, 1});
    const ClipChannel slide{0, ChannelTarget::kTranslation, Interpolation::kLinear, {0}, {0, 0, 300}};
    EXPECT_LT(length(hand_at(scene, slide, 0) - DVec3{0, 2, 3}), 1e-12);
}

TEST(Pose, ASkinFollowsThePose) {
    Scene scene = arm_scene();
    scene.skins = {{.joints = {0, 1}, .inverse_binds = {{}, {.translation = {-100, 0, 0}}}}};
    scene.meshes = {{.positions = {{50, 0, 0}}, .weights = {{0, 0.5f}, {1, 0.5f}}, .weights_per_vertex = 2}};
    scene.nodes.push_back({.mesh = 0, .skin = 0});
    ScenePose pose = saved_pose(scene);
    pose[1].translation.y = 1;
    EXPECT_LT(length(place_mesh(scene, 2, pose).positions[0] - DVec3{0.5, 0.5, 0}), 1e-12);
}

}  // namespace
}  // namespace formats
