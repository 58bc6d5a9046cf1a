// The controller never ends inside anything, and refuses what makes no sense.

#include "physcore/character/movement.h"
#include "tests/physcore/character/course.h"
#include "tests/support/constants.h"

#include <gtest/gtest.h>

#include <thread>

namespace tests {
namespace {

using namespace physcore;

double from_segment(DVec3 point, DVec3 a, DVec3 b) {
    return distance(point, lerp(a, b, std::clamp(dot(point - a, b - a) / length_squared(b - a), 0.0, 1.0)));
}

double from_triangle(DVec3 p, DVec3 a, DVec3 b, DVec3 c) {
    const DVec3 normal = normalize(cross(b - a, c - a));
    const auto within = [&](DVec3 from, DVec3 to) { return dot(cross(to - from, p - from), normal) > 0; };
    if (within(a, b) && within(b, c) && within(c, a)) return std::abs(dot(p - a, normal));
    return std::min({from_segment(p, a, b), from_segment(p, b, c), from_segment(p, c, a)});
}

/// How deep the default capsule is in the mesh, by a search along its axis for each triangle.
double depth_by_brute_force(const MeshGeometry& mesh, DVec3 foot) {
    const Aabb box{to_float(foot) - Vec3{0.31f, 0.01f, 0.31f}, to_float(foot) + Vec3{0.31f, 1.81f, 0.31f}};
    double nearest = 0.3;
    for (const auto& [i, j, k] : mesh.triangles) {
        const Vec3 a = mesh.vertices[i], b = mesh.vertices[j], c = mesh.vertices[k];
        if (!box.overlaps({min(a, min(b, c)), max(a, max(b, c))})) continue;
        const auto at = [&](double y) {
            return from_triangle(foot + DVec3{0, y, 0}, to_double(a), to_double(b), to_double(c));
        };
        double low = 0.3, high = 1.5;
        for (int round = 0; round < 24; ++round) {
            const double third = (high - low) / 3;
            (at(low + third) < at(high - third) ? high -= third : low += third);
        }
        nearest = std::min(nearest, at(low));
    }
    return 0.3 - nearest;
}

/// A walled yard full of triangles at all angles.
MeshGeometry junk_yard(std::uint64_t seed) {
    MeshGeometry mesh = make_soup(150, 1.2, seed);
    for (Vec3& vertex : mesh.vertices) vertex.y = 0.35f * vertex.y + 0.5f;
    add_box(mesh, {{-5, 0, -5}, {5, 6, 5}});
    return mesh;
}

void wander(Course& course, std::uint64_t seed, int ticks, FunctionRef<void(const CharacterMove&)> after_tick) {
    Random random(seed);
    Vec3 velocity;
    for (int tick = 0; tick < ticks && !testing::Test::HasFailure(); ++tick) {
        if (tick % 20 == 0) velocity = to_float(random.in_cube(7));
        after_tick(course.tick(velocity, random.below(12) == 0));
    }
}

void check_random_walks(std::uint64_t first_seed, std::uint64_t count) {
    for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        const MeshGeometry mesh = junk_yard(seed);
        Course course(mesh, {0, 3.5, 0}, kWalkRates[seed % 4], {}, course_placements()[seed / 4 % 2]);
        DAabb visited;
        wander(course, seed, 600, [&](const CharacterMove& move) {
            // A fifth of a millimetre covers the controller's allowance for rounding, and the search's own error.
            ASSERT_LT(depth_by_brute_force(mesh, course.foot()), 2e-4) << "seed " << seed;
            ASSERT_FALSE(move.recovered || move.stuck) << "seed " << seed;
            visited.add(course.foot());
        });
        EXPECT_TRUE(DAabb({-5, -0.001, -5}, {5, 6, 5}).contains(visited)) << "seed " << seed;
        EXPECT_GT(visited.diagonal(), 1) << "seed " << seed;
    }
}

TEST(CharacterRecovery, RandomWalksNeverEndInsideGeometry) { check_random_walks(0, 8); }
TEST(SlowCharacterRecovery, RandomWalksNeverEndInsideGeometry) { check_random_walks(8, 72); }

TEST(CharacterRecovery, AnyStartIsLeftForAFreePlace) {
    const MeshGeometry mesh = junk_yard(3);
    Course course(mesh, {0, 3.5, 0}, 60);
    Random random(1);
    int recovered = 0;
    for (int trial = 0; trial < 200; ++trial) {
        course.state = {.foot = {random.uniform(-5, 5), random.uniform(-0.5, 1), random.uniform(-5, 5)}};
        const bool inside = depth_by_brute_force(mesh, course.foot()) > 1e-3;
        if (inside) ASSERT_TRUE(course.controller.overlap(course.world, course.state.foot).value());
        const CharacterMove move = course.tick({});
        ASSERT_TRUE(move.recovered || !inside);
        ASSERT_LT(depth_by_brute_force(mesh, course.foot()), 2e-4) << trial;
        ASSERT_FALSE(course.controller.overlap(course.world, course.state.foot).value());
        recovered += move.recovered;
    }
    EXPECT_GT(recovered, 100);
}

TEST(CharacterRecovery, ItLeavesAFloorUpwardAndAWallByItsNearSide) {
    MeshGeometry mesh = flat_floor();
    add_box(mesh, {{2, 0, -5}, {6, 4, 5}});
    EXPECT_LT(length(Course(mesh, {0, -1.1, 0}, 60).foot()), 1e-3);
    EXPECT_LT(distance(Course(mesh, {1.9, 0, 0}, 60).foot(), {1.7, 0, 0}), 1e-3);
    EXPECT_LT(distance(Course(mesh, {2.1, 0, 0}, 60).foot(), {1.7, 0, 0}), 1e-3);
}

TEST(CharacterRecovery, ItLeavesTheInsideOfEachConvexShape) {
    const std::vector<Vec3> corners{{-3, -3, -3}, {3, -3, -3}, {0, -3, 4}, {0, 5, 0}};
    for (const Result<Shape>& shape : {make_shape(Box{{2, 3, 4}}), make_shape(Sphere{3}), make_shape(Capsule{2, 2}),
                                       make_shape(build_convex_hull(corners).value())}) {
        Course course(flat_floor(), {9, 0, 9}, 60);
        ASSERT_TRUE(course.world.add_body({.shape = *shape, .motion = Motion::kStatic, .pose = {{0, 1, 0}}}));
        const DVec3 foot = course.controller.place(course.world, {}).value().foot;
        const Shape inner = make_shape(Capsule{0.299f, 0.6f}).value();
        EXPECT_FALSE(course.world.overlap(inner, {.pose = {foot + DVec3{0, 0.9, 0}}}).value());
        EXPECT_GT(foot.y, -1e-3);
    }
}

TEST(CharacterRecovery, WithNoRoomAnywhereItSaysSo) {
    MeshGeometry shelves;
    for (float y = -20; y < 20; ++y) add_quad(shelves, {-50, y, -50}, {-50, y, 50}, {50, y, 50}, {50, y, -50});
    Course course(shelves, {0, 19, 0}, 60);
    EXPECT_FALSE(course.controller.place(course.world, {}));
    course.state = {};
    EXPECT_TRUE(course.tick({1, 0, 0}).stuck);
    EXPECT_EQ(course.foot(), DVec3{});
}

TEST(CharacterRecovery, NoSpeedTakesItThroughASheet) {
    MeshGeometry mesh = flat_floor();
    add_quad(mesh, {5, 0, -9}, {5, 0, 9}, {5, 300, 9}, {5, 300, -9});
    Course course(mesh, {0, 250, 0}, 15);
    EXPECT_LT(distance(course.walk({300, 0, 0}, 9), {4.7, 0, 0}), 1e-3);
}

TEST(CharacterRecovery, WhatItRemembersChangesNoResultOnAnyThread) {
    Course course(junk_yard(5), {0, 3.5, 0}, 30);
    std::vector<CharacterState> states{course.state};
    const auto input = [](int tick) { return CharacterInput{to_float(Random(tick / 15).in_cube(6)), tick % 25 == 0}; };
    for (int tick = 0; tick < 500; ++tick) {
        ASSERT_TRUE(course.controller.move(course.world, course.state, input(tick), 1 / 30.0f));
        states.push_back(course.state);
    }
    const auto repeat_afresh = [&] {
        for (int tick = 0; tick < 500; ++tick) {
            CharacterState state = states[tick];
            ASSERT_TRUE(CharacterController::create().value().move(course.world, state, input(tick), 1 / 30.0f));
            ASSERT_EQ(state.foot, states[tick + 1].foot) << tick;
        }
    };
    const std::jthread other(repeat_afresh);
    repeat_afresh();
}

TEST(CharacterRecovery, KeepingRegionsAndTrustingTheLastMoveChangeNoResult) {
    Course course(junk_yard(6), {0, 3.5, 0}, 30);
    CharacterState state = course.state;

    // So few that they are forgotten many times.
    character::Surroundings around(CharacterDef{});
    around.keep_regions(5);
    for (int tick = 0; tick < 500; ++tick) {
        const CharacterInput input{to_float(Random(tick / 15).in_cube(6)), tick % 25 == 0};
        ASSERT_TRUE(course.controller.move(course.world, course.state, input, 1 / 30.0f));
        advance(around, course.world.data(), state, input, 1 / 30.0f, tick > 0);
        ASSERT_EQ(state.foot, course.state.foot) << tick;
    }
}

TEST(CharacterRecovery, NonsenseIsRefusedAndChangesNothing) {
    for (const CharacterDef& def : {CharacterDef{.radius = 0},
                                    {.radius = kNan},
                                    {.height = 0.5f},
                                    {.step = -1},
                                    {.step = 2},
                                    {.slope = 45},
                                    {.jump = -1},
                                    {.mass = kNan},
                                    {.strength = -1}}) {
        EXPECT_FALSE(CharacterController::create(def));
    }
    Course course(flat_floor(), {}, 60);
    const DVec3 foot = course.state.foot;
    for (const float seconds : {0.0f, -1.0f, 2.0f, kNan})
        EXPECT_FALSE(course.controller.move(course.world, course.state, {}, seconds));
    for (const float speed : {kNan, 1e30f})
        EXPECT_FALSE(course.controller.move(course.world, course.state, {{speed, 0, 0}}, 0.1f));
    EXPECT_EQ(course.state.foot, foot);
    EXPECT_FALSE(course.controller.place(course.world, {kNan, 0, 0}));
    EXPECT_FALSE(course.controller.overlap(course.world, {1e30, 0, 0}));
    course.state.foot.y = kNan;
    EXPECT_FALSE(course.controller.move(course.world, course.state, {}, 0.1f));

    Character character = Character::create(course.world, {}, {}).value();
    ASSERT_TRUE(course.world.remove_body(character.body()));
    EXPECT_FALSE(character.update(course.world, {}));
    EXPECT_FALSE(character.teleport(course.world, {}));
}

}  // namespace
}  // namespace tests
