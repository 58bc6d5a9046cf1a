// A character among bodies that move.

#include "tests/physcore/character/course.h"

#include <gtest/gtest.h>

namespace tests {
namespace {

using namespace physcore;

struct Yard {
    explicit Yard(float hertz, const WorldDef& base = {}) : world(make_world(hertz, base)) {
        floor = add_block({20, 0.5f, 20}, {0, -0.5, 0}, Motion::kStatic);
    }

    static World make_world(float hertz, WorldDef def) {
        def.hertz = hertz;
        return World::create(def).value();
    }

    BodyId add_block(Vec3 half_extents, DVec3 center, Motion motion, BodyDef def = {}) {
        def.shape = make_shape(Box{half_extents}).value();
        def.motion = motion;
        def.pose.position = center;
        return world.add_body(def).value();
    }

    /// Gives how far the ground turned the character.
    double play(Character& character, CharacterInput input, double seconds) {
        double turn = 0;
        for (long k = std::lround(seconds * world.definition().hertz); k > 0; --k) {
            EXPECT_TRUE(world.step());
            turn += character.update(world, input).value().turn;
        }
        return turn;
    }

    World world;
    BodyId floor;
};

TEST(CharacterBodies, ItRidesLiftsAndTurntables) {
    for (const float hertz : kWalkRates) {
        for (const Vec3 velocity : {Vec3{3, 0, 1}, Vec3{1, 4, 0}, Vec3{0, -8, 0}}) {
            Yard yard(hertz);
            const BodyId platform = yard.add_block({3, 0.1f, 3}, {0, 29.9, 0}, Motion::kKinematic,
                                                   {.linear_velocity = velocity, .angular_velocity = {0, 1, 0}});
            Character rider = Character::create(yard.world, {}, {2, 30, 0}).value();
            EXPECT_NEAR(yard.play(rider, {}, 3), 3, 0.01);
            EXPECT_LT(distance(rider.state().foot, yard.world.state(platform)->pose * DVec3{2, 0.1, 0}), 1e-3) << hertz;
            EXPECT_EQ(rider.state().ground.body, platform);
        }
    }
}

TEST(CharacterBodies, AJumpOnAMovingPlatformLandsWhereItBegan) {
    for (const float hertz : kWalkRates) {
        Yard yard(hertz);
        const BodyId platform =
            yard.add_block({1, 0.1f, 1}, {0, 4.9, 0}, Motion::kKinematic, {.linear_velocity = {6, 0, 0}});
        Character rider = Character::create(yard.world, {}, {0, 5, 0}).value();
        yard.play(rider, {.jump = true}, 0.4);
        EXPECT_EQ(rider.state().footing, Footing::kAir);
        yard.play(rider, {}, 1);
        EXPECT_LT(distance(rider.state().foot, yard.world.state(platform)->pose * DVec3{0, 0.1, 0}), 1e-3) << hertz;
    }
}

TEST(CharacterBodies, AWallSweepsItOffAPlatform) {
    Yard yard(60);
    yard.add_block({1, 0.1f, 1}, {0, 0.9, 0}, Motion::kKinematic, {.linear_velocity = {2, 0, 0}});
    yard.add_block({0.1f, 1, 5}, {2.1, 2.1, 0}, Motion::kStatic);
    Character rider = Character::create(yard.world, {}, {0, 1, 0}).value();
    yard.play(rider, {}, 4);
    EXPECT_EQ(rider.state().ground.body, yard.floor);
    EXPECT_LT(rider.state().foot.x, 1.701);
}

TEST(CharacterBodies, APistonPushesItButNeverThroughAWall) {
    for (const float hertz : kWalkRates) {
        Yard yard(hertz);
        yard.add_block({0.02f, 9, 20}, {3.02, 9, 0}, Motion::kStatic);
        yard.add_block({2, 1, 1}, {-3, 1, 0}, Motion::kKinematic, {.linear_velocity = {1, 0, 0}});
        Character character = Character::create(yard.world, {}, {}).value();
        yard.play(character, {}, 3);
        EXPECT_LT(distance(character.state().foot, {2.3, 0, 0}), 1e-3);
        yard.play(character, {}, 1);
        EXPECT_LT(character.state().foot.x, 2.701);
        EXPECT_FALSE(CharacterController::create({.filter = {.ignore = character.body()}})
                         ->overlap(yard.world, character.state().foot)
                         .value());
    }
}

TEST(CharacterBodies, ItPushesWhatItsStrengthCanMove) {
    // Friction holds 0.6 x 9.81 N for each kilogram, so 500 N moves up to 85 kg.
    for (const float hertz : {30.0f, 60.0f, 200.0f}) {
        for (const float mass : {20.0f, 120.0f}) {
            Yard yard(hertz);
            const BodyId crate = yard.add_block({0.5f, 0.5f, 0.5f}, {1, 0.5, 0}, Motion::kDynamic, {.density = mass});
            Character character = Character::create(yard.world, {}, {}).value();
            yard.play(character, {{1, 0, 0}}, 3);
            const double crate_x = yard.world.state(crate)->pose.position.x;
            EXPECT_NEAR(crate_x, mass < 85 ? 3.8 : 1, mass < 85 ? 0.5 : 0.02) << hertz;
            EXPECT_NEAR(character.state().foot.x, crate_x - 0.8, 0.05);
        }
    }
}

TEST(CharacterBodies, ItBlocksABallWithoutBeingMoved) {
    Yard yard(60);
    Character character = Character::create(yard.world, {}, {}).value();
    const BodyId ball =
        yard.world
            .add_body(
                {.shape = make_shape(Sphere{0.2f}).value(), .pose = {{-2, 1.2, 0}}, .linear_velocity = {12, 0, 0}})
            .value();
    yard.play(character, {}, 1);
    EXPECT_LT(yard.world.state(ball)->pose.position.x, -0.4);
    EXPECT_LT(length(character.state().foot), 1e-3);
}

TEST(CharacterBodies, TwoCharactersBlockEachOther) {
    Yard yard(60);
    Character walker = Character::create(yard.world, {}, {-2, 0, 0}).value();
    const Character guard = Character::create(yard.world, {}, {}).value();
    yard.play(walker, {{3, 0, 0}}, 2);
    EXPECT_NEAR(walker.state().foot.x, -0.57, 1e-3);
    EXPECT_EQ(walker.update(yard.world, {{3, 0, 0}})->blocker.value().body, guard.body());
    ASSERT_TRUE(walker.teleport(yard.world, {5, 0.2, 0}));
    EXPECT_LT(distance(yard.world.state(walker.body())->pose.position, {5, 0.9, 0}), 1e-3);
}

TEST(CharacterBodies, ItsWeightTipsASeesaw) {
    Yard yard(60);
    yard.add_block({0.05f, 0.15f, 1}, {0, 0.15, 0}, Motion::kStatic);
    const BodyId plank = yard.add_block({2, 0.03f, 0.3f}, {0, 0.33, 0}, Motion::kDynamic);
    Character character = Character::create(yard.world, {}, {1.5, 0.36, 0}).value();
    yard.play(character, {}, 3);
    EXPECT_NEAR((yard.world.state(plank)->pose * DVec3{2, -0.03, 0}).y, 0, 0.01);
    EXPECT_EQ(character.state().ground.body, plank);
}

TEST(CharacterBodies, ItSeesFiltersTriggersAndChanges) {
    Yard yard(60, {.filter = [](FilterWord a, FilterWord b) { return a + b != 3; }});
    yard.add_block({0.1f, 1, 1}, {1, 1, 0}, Motion::kStatic, {.filter = 2});
    yard.add_block({0.1f, 1, 1}, {2, 1, 0}, Motion::kStatic, {.trigger = true});
    const BodyId door = yard.add_block({0.1f, 1, 1}, {3, 1, 0}, Motion::kStatic);
    Character character = Character::create(yard.world, {.filter = {.word = 1}}, {}).value();
    yard.play(character, {{2, 0, 0}}, 2);
    EXPECT_NEAR(character.state().foot.x, 2.6, 1e-3);
    ASSERT_TRUE(yard.world.set_pose(door, {{3.2, 1, 0}}));
    yard.play(character, {{2, 0, 0}}, 1);
    EXPECT_NEAR(character.state().foot.x, 2.8, 1e-3);
    ASSERT_TRUE(yard.world.remove_body(yard.floor));
    yard.play(character, {}, 1);
    EXPECT_NEAR(character.state().foot.y, -9.81 / 2, 0.2);
}

}  // namespace
}  // namespace tests
