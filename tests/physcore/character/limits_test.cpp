// What the controller can and cannot climb, at each tick rate, near the origin and far from it.

#include "tests/physcore/character/course.h"

#include <gtest/gtest.h>

namespace tests {
namespace {

using namespace physcore;

/// The capsule floats a thousandth of its radius above the ground.
constexpr double kFloat = 1e-3;

template <class Check>
void at_each_rate(Check check) {
    for (const float hertz : kWalkRates) {
        for (const DTransform& placement : course_placements()) {
            SCOPED_TRACE(testing::Message() << hertz << " Hz, at x = " << placement.position.x);
            check(hertz, placement);
        }
    }
}

float rise_over(float run, double degrees) { return static_cast<float>(run * std::tan(trig::radians(degrees))); }

TEST(CharacterLimits, StepsPassJustUnderAndFailJustOver) {
    // The foot's radius is above, below and far above the step.
    const CharacterDef defs[] = {{}, {.radius = 0.5f, .step = 0.25f}, {.radius = 0.2f, .step = 0.6f}, {.step = 0.04f}};
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const CharacterDef& def : defs) {
            for (const Vec3 velocity : {Vec3{0.5f, 0, 0}, Vec3{5, 0, 0}, Vec3{2, 0, 5}}) {
                for (const float excess : {-0.002f, 0.002f}) {
                    const float height = def.step + excess;
                    Course course(profile({{-9, 0}, {0, 0}, {0, height}, {20, height}}), {-0.6, 0, 0}, hertz, def,
                                  placement);
                    const DVec3 end = course.walk(velocity, 3);
                    SCOPED_TRACE(testing::Message() << "a step of " << height << " at " << velocity.x << " m/s");
                    EXPECT_EQ(course.ticks_off_ground, 0);
                    EXPECT_NEAR(course.highest, excess < 0 ? height : 0, excess < 0 ? 2 * kFloat : kFloat);
                    EXPECT_NEAR(end.z, 3 * velocity.z, 0.01);
                    if (excess < 0) EXPECT_NEAR(end.x, 3 * velocity.x - 0.6, 0.01);
                }
            }
        }
    });
}

TEST(CharacterLimits, SlopesPassJustUnderAndFailJustOver) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const double limit : {20.0, 45.0, 60.0}) {
            for (const double excess : {-0.2, 0.2}) {
                for (const Vec3 velocity : {Vec3{4, 0, 0}, Vec3{4, 0, 3}}) {
                    const float third = rise_over(1, limit + excess);
                    Course course(
                        profile({{-9, 0}, {0, 0}, {1, third}, {2, 2 * third}, {3, 3 * third}, {20, 3 * third}}, 20),
                        {-1, 0, 0}, hertz, {.slope = static_cast<float>(trig::radians(limit))}, placement);
                    const DVec3 end = course.walk(velocity, 2);
                    SCOPED_TRACE(testing::Message() << limit + excess << " degrees");
                    EXPECT_EQ(course.ticks_off_ground, 0);
                    EXPECT_NEAR(end.y, excess < 0 ? 3 * third : 0, kFloat);
                    EXPECT_NEAR(end.z, 2 * velocity.z, 0.01);
                    if (excess > 0) continue;
                    EXPECT_NEAR(end.x, 7, 0.01);
                    EXPECT_NEAR(course.walk(-velocity, 2).x, -1, 0.01);
                    EXPECT_EQ(course.ticks_off_ground, 0) << "on the way down";
                }
            }
        }
    });
}

TEST(CharacterLimits, AStepIsMeasuredFromTheRampBelowAndToTheRampAbove) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const float height : {0.34f, 0.36f}) {
            const float ramp = rise_over(2, 30);
            Course course(
                profile(
                    {{-9, 0}, {-2, 0}, {0, ramp}, {0, ramp + height}, {2, 2 * ramp + height}, {20, 2 * ramp + height}}),
                {-3, 0, 0}, hertz, {}, placement);
            EXPECT_EQ(course.walk({4, 0, 0}, 2).x > 2, height < 0.35f) << height;
        }
    });
}

TEST(CharacterLimits, ASteepKerbIsAStep) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const float height : {0.34f, 0.36f}) {
            for (const float run : {0.05f, 0.25f}) {
                Course course(profile({{-9, 0}, {0, 0}, {run, height}, {20, height}}), {-1, 0, 0}, hertz, {},
                              placement);
                EXPECT_NEAR(course.walk({1, 0, 0}, 2).y, height < 0.35f ? height : 0, kFloat)
                    << height << " in " << run;
                EXPECT_EQ(course.ticks_off_ground, 0);
            }
        }
    });
}

TEST(CharacterLimits, StairsAreWalkedAtFullSpeedBothWays) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const auto [tread, rise] : {std::array{0.3f, 0.17f}, {0.2f, 0.25f}, {0.25f, 0.34f}}) {
            std::vector<std::array<float, 2>> points{{-9, 0}};
            for (float k = 0; k < 10; ++k)
                points.insert(points.end(), {{k * tread, k * rise}, {k * tread, (k + 1) * rise}});
            points.push_back({20, 10 * rise});
            Course course(profile(points), {-1, 0, 0}, hertz, {}, placement);
            SCOPED_TRACE(testing::Message() << tread << " by " << rise);
            EXPECT_LT(distance(course.walk({3, 0, 1}, 2), {5, 10 * rise, 2}), 0.01);
            EXPECT_LT(distance(course.walk({-3, 0, -1}, 2), {-1, 0, 0}), 0.01);
            EXPECT_EQ(course.ticks_off_ground, 0);
        }
    });
}

TEST(CharacterLimits, ASkirtingBoardIsNoFoothold) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        Course course(profile({{-9, 0}, {0, 0}, {0, 0.25f}, {0.03f, 0.25f}, {0.03f, 3}}), {-1, 0, 0}, hertz, {},
                      placement);
        EXPECT_NEAR(course.walk({2, 0, 2}, 2).z, 4, 0.01);
        EXPECT_LT(course.highest, kFloat);
    });
}

TEST(CharacterLimits, DoorwaysPassWithAMillimetreToSpare) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const float sill : {0.0f, 0.05f, 0.15f, 0.33f}) {
            for (const auto [width, height] : {std::array{0.602f, 1.802f}, {0.598f, 2.0f}, {1.0f, 1.798f}}) {
                MeshGeometry mesh = flat_floor();
                add_box(mesh, {{0, 0, -9}, {0.4f, 4, -width / 2}});
                add_box(mesh, {{0, 0, width / 2}, {0.4f, 4, 9}});
                add_box(mesh, {{0, sill + height, -1}, {0.4f, 4, 1}});
                if (sill > 0) add_box(mesh, {{0, 0, -1}, {0.4f, sill, 1}});
                Course course(mesh, {-1, 0, 0.02}, hertz, {}, placement);
                EXPECT_EQ(course.walk({2, 0, 0}, 2).x > 1, width > 0.6f && height > 1.8f)
                    << width << " by " << height << " over a sill of " << sill;
            }
        }
    });
}

TEST(CharacterLimits, AJumpIsAsHighAsAsked) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const float jump : {0.0f, 0.5f, 1.0f}) {
            Course course(flat_floor(), {}, hertz, {.jump = jump}, placement);
            course.tick({}, true);
            EXPECT_NEAR(course.walk({}, 2).y, 0, kFloat);
            // The peak may fall midway between two ticks.
            EXPECT_NEAR(course.highest, jump, kFloat + 9.81 / (8 * hertz * hertz));
            EXPECT_NEAR(course.ticks_off_ground / hertz, 2 * std::sqrt(2 * jump / 9.81), 1.01 / hertz);
        }
    });
}

TEST(CharacterLimits, ACeilingEndsAJump) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        MeshGeometry mesh = flat_floor();
        add_box(mesh, {{-5, 2, -5}, {5, 3, 5}});
        Course course(mesh, {}, hertz, {}, placement);
        EXPECT_NEAR(course.walk({1, 0, 0}, 2, true).x, 2, 0.01);
        EXPECT_NEAR(course.highest, 0.2, kFloat);
    });
}

TEST(CharacterLimits, JumpingAgainAndAgainClimbsNoSteepSlope) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        MeshGeometry mesh = profile({{-9, 0}, {0, 0}, {10, rise_over(10, 46)}}, 40);
        // The angle between the slope and this wall rises by only 36 degrees.
        add_quad(mesh, {-2, 0, -1}, {10, 0, 11}, {10, 20, 11}, {-2, 20, -1});
        Course course(mesh, {-1, 0, -2}, hertz, {}, placement);
        course.walk({3, 0, 0}, 2, true);
        course.walk({3, 0, 5}, 4, true);
        EXPECT_LT(course.highest, 1 + kFloat);
    });
}

TEST(CharacterLimits, GapsNarrowerThanItAreCrossed) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        for (const float gap : {0.02f, 0.3f, 0.55f, 0.7f}) {
            MeshGeometry mesh;
            add_box(mesh, {{-9, -1, -9}, {0, 0, 9}});
            add_box(mesh, {{gap, -1, -9}, {9, 0, 9}});
            Course course(mesh, {-1, 0, 0}, hertz, {}, placement);
            const DVec3 end = course.walk({1, 0, 0.5f}, 3);
            if (gap < 0.6f) {
                EXPECT_LT(distance(end, {2, 0, 1.5}), 0.01) << gap;
            } else {
                EXPECT_LT(end.y, -2);
            }
        }
    });
}

TEST(CharacterLimits, ItCanJumpOutOfASteepDitch) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        Course course(profile({{-9, 0}, {-0.5f, 0}, {0, -0.9f}, {0.5f, 0}, {9, 0}}), {0.1, 1, 0}, hertz, {}, placement);
        course.walk({}, 2);
        EXPECT_EQ(course.state.footing, Footing::kGround);
        EXPECT_NEAR(course.walk({0, 0, 1}, 1).z, 1, 0.01);
        course.tick({2, 0, 0}, true);
        EXPECT_NEAR(course.walk({2, 0, 0}, 2).y, 0, kFloat);
    });
}

TEST(CharacterLimits, ItSlidesDownWhatIsTooSteepAsIfOnIce) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        Course course(profile({{-20, -rise_over(20, 60)}, {1, rise_over(1, 60)}}), {0, 0.3, 0}, hertz, {}, placement);
        const double drop = 0.3 - course.walk({}, 2).y;
        EXPECT_EQ(course.state.footing, Footing::kSteep);
        // g sin^2 t^2 / 2. The first tick is a free fall.
        EXPECT_NEAR(drop, 9.81 * 0.75 * 2, 0.01 + 5 / hertz);
    });
}

TEST(CharacterLimits, SeamsAndInnerCornersCostNoSpeed) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        Course course(profile({{-30, 0}, {-20, 0}}), {-25, 0, 0}, hertz, {}, placement);
        const Shape tile = make_shape(Box{{0.35f, 0.5f, 0.35f}}).value();
        for (int k = 0; k < 20; ++k) {
            for (const DVec3 offset : {DVec3{0, -0.5, 0}, {0, -0.5, 0.7}, {0, 0.5, 1.05}, {0, 1.5, 1.05}}) {
                const DTransform pose{offset + DVec3{0.7 * k, 0, 0}};
                ASSERT_TRUE(
                    course.world.add_body({.shape = tile, .motion = Motion::kStatic, .pose = placement * pose}));
            }
        }
        course.state = course.controller.place(course.world, placement * DVec3{}).value();
        for (int k = 0; k < 3 * hertz; ++k) {
            const double before = course.foot().x;
            course.tick({4, 0, 2});
            ASSERT_NEAR((course.foot().x - before) * hertz, 4, 0.01);
        }
        EXPECT_NEAR(course.foot().z, 0.4, kFloat);
        EXPECT_LT(course.highest, kFloat);
        EXPECT_EQ(course.ticks_off_ground, 0);
    });
}

TEST(CharacterLimits, ItSlidesRoundABluntCornerAndRestsInASharpOne) {
    at_each_rate([&](float hertz, const DTransform& placement) {
        const auto with_walls = [](Vec3 from, Vec3 to) {
            MeshGeometry mesh = flat_floor();
            for (const Vec3 end : {from, to}) add_quad(mesh, end, {}, {0, 3, 0}, end + Vec3{0, 3, 0});
            return mesh;
        };
        Course blunt(with_walls({-9, 0, 0}, {12, 0, -5}), {-2, 0, -0.5}, hertz, {}, placement);
        blunt.walk({4, 0, 1}, 1);
        const DVec3 from = blunt.foot();
        EXPECT_NEAR(distance(blunt.walk({4, 0, 1}, 1), from), (4 * 12 - 1 * 5) / 13.0, 0.01);

        Course sharp(with_walls({-9, 0, 1}, {-9, 0, -1}), {-6, 0, 0.1}, hertz, {}, placement);
        const DVec3 rest = sharp.walk({4, 0, 0.3f}, 2);
        EXPECT_NEAR(rest.x, -0.3 * std::sqrt(82.0), 0.01);
        EXPECT_LT(distance(sharp.walk({4, 0, 0.3f}, 1), rest), kFloat);
        const std::optional<CharacterContact> blocker = sharp.tick({4, 0, 0.3f}).blocker;
        ASSERT_TRUE(blocker);
        EXPECT_EQ(blocker->body, sharp.ground);
        EXPECT_GE(blocker->part.triangle, 2U);
        EXPECT_NEAR(sharp.walk({-4, 0, 0}, 1).x, rest.x - 4, 0.01);
    });
}

}  // namespace
}  // namespace tests
