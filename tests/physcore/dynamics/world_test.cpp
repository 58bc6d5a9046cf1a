// Events, filters, sleep, queries and misuse.

#include "tests/physcore/dynamics/scene.h"
#include "tests/support/constants.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace tests {
namespace {

/// A letter for each phase in the order met, with repeats of `p` left out.
template <class Event>
void note_phases(std::span<const Event> events, std::string& story) {
    for (const Event& event : events) {
        const char letter = event.phase == Phase::kBegin ? 'b' : event.phase == Phase::kPersist ? 'p' : 'e';
        if (letter != 'p' || !story.ends_with('p')) story += letter;
    }
}

std::string contact_story(Scene& scene, double seconds) {
    std::string story;
    scene.run(seconds, [&] { note_phases(scene.world.events().contacts, story); });
    return story;
}

std::string trigger_story(Scene& scene, double seconds) {
    std::string story;
    scene.run(seconds, [&] { note_phases(scene.world.events().triggers, story); });
    return story;
}

TEST(ContactEvents, BeginPersistAndEnd) {
    Scene scene;
    const BodyId floor = scene.add_floor();
    const BodyId body =
        scene.add({.shape = ball(0.5f), .pose = {{0, 1, 0}}, .material = kIce, .report_contacts = true});
    scene.add({.shape = ball(0.5f), .pose = {{5, 1, 0}}});
    EXPECT_EQ(contact_story(scene, 0.25), "");
    EXPECT_EQ(contact_story(scene, 2), "bp");
    ASSERT_FALSE(scene.state(body).awake);
    EXPECT_EQ(contact_story(scene, 1), "");

    must(scene.world.set_velocity(body, {0, 3, 0}));
    EXPECT_EQ(contact_story(scene, 0.3), "e");
    EXPECT_EQ(contact_story(scene, 2), "bp");

    must(scene.world.remove_body(floor));
    scene.step();
    ASSERT_EQ(scene.world.events().contacts.size(), 1U);
    EXPECT_EQ(scene.world.events().contacts[0].phase, Phase::kEnd);
    EXPECT_EQ(scene.world.events().contacts[0].body_b, floor);
}

TEST(ContactEvents, ImpulsesAccountForTheChangeInMomentum) {
    Scene scene;
    scene.add_static(flat_mesh(20, 1), {}, {.restitution = 0.5f});
    const BodyId body = scene.add({.shape = chair(1),
                                   .pose = {{5, 1, -3}},
                                   .linear_velocity = {1, 0, 0},
                                   .material = {.restitution = 0.5f},
                                   .report_contacts = true});
    Vec3 velocity = scene.velocity(body);
    DTransform pose = scene.state(body).pose;
    float hardest = 0;
    scene.run(1, [&] {
        Vec3 given;
        for (const ContactEvent& event : scene.world.events().contacts) {
            ASSERT_EQ(event.body_a, body);
            for (const ContactEventPoint& point : event.points) {
                given -= point.normal * point.normal_impulse + point.friction_impulse;
                hardest = std::max(hardest, point.approach_speed);
                EXPECT_NEAR(point.normal.y, -1, 1e-5);
                EXPECT_NEAR(point.position.y, 0, 1e-4);
                EXPECT_LE(length(point.friction_impulse), 0.6001 * point.normal_impulse);
                const DVec3 on_chair = inverse(pose) * point.position;
                EXPECT_NEAR(on_chair.z, point.part_a.sub_shape % 3 == 0 ? -0.2 : 0.2, 0.04);
                EXPECT_EQ(point.part_b.triangle, 1U);
            }
        }
        const DVec3 change = to_double(scene.velocity(body) - velocity) + DVec3{0, kGravity * kTick, 0};
        EXPECT_LT(distance(to_double(given) / scene.mass(body), change), 1e-4);
        velocity = scene.velocity(body);
        pose = scene.state(body).pose;
    });
    EXPECT_NEAR(hardest, std::sqrt(2 * kGravity), kGravity * kTick);
}

TEST(Triggers, ReportAVisitWithoutPushing) {
    for (const float speed : {3.0f, 200.0f}) {
        for (const Motion motion : {Motion::kDynamic, Motion::kKinematic}) {
            Scene scene({.gravity = {}});
            const BodyId gate = scene.add({.shape = box({0.01f, 1, 1}), .motion = Motion::kStatic, .trigger = true});
            const BodyId body = scene.add(
                {.shape = ball(0.1f), .motion = motion, .pose = {{-2, 0, 0}}, .linear_velocity = {speed, 0, 0}});
            std::string story;
            scene.run(1.5, [&] {
                note_phases(scene.world.events().triggers, story);
                for (const TriggerEvent& event : scene.world.events().triggers) {
                    EXPECT_EQ(event.trigger, gate);
                    EXPECT_EQ(event.visitor, body);
                }
            });
            EXPECT_EQ(story, "be") << speed;
            EXPECT_EQ(scene.velocity(body).x, speed);
        }
    }
}

TEST(Triggers, SeeASleeperWithoutWakingIt) {
    Scene scene;
    scene.add_floor();
    const BodyId body = scene.add({.shape = cube(0.5f), .pose = {{0, 0.5, 0}}});
    ASSERT_TRUE(scene.settle(body, 2));
    const BodyId zone = scene.add({.shape = ball(2), .motion = Motion::kStatic, .trigger = true});
    EXPECT_EQ(trigger_story(scene, 0.2), "b");
    must(scene.world.set_pose(zone, {{10, 0, 0}}));
    EXPECT_EQ(trigger_story(scene, 0.2), "e");
    must(scene.world.set_pose(zone, {}));
    EXPECT_EQ(trigger_story(scene, 0.2), "b");
    must(scene.world.remove_body(zone));
    EXPECT_EQ(trigger_story(scene, 0.2), "e");
    EXPECT_FALSE(scene.state(body).awake);
}

/// Whether a floor and a ball with these words collide. A ray and a fast ball must agree.
bool collides(const CollisionFilter& filter, FilterWord of_floor, FilterWord of_ball) {
    Scene scene({.filter = filter});
    scene.add({.shape = box({5, 0.1f, 5}), .motion = Motion::kStatic, .filter = of_floor});
    const bool ray_hits =
        must(scene.world.raycast({.origin = {0, 1, 0}, .direction = {0, -1, 0}, .filter = {of_ball}})).has_value();
    const BodyId slow = scene.add({.shape = ball(0.2f), .pose = {{0, 0.5, 0}}, .filter = of_ball});
    const BodyId fast =
        scene.add({.shape = ball(0.2f), .pose = {{2, 5, 0}}, .linear_velocity = {0, -200, 0}, .filter = of_ball});
    scene.run(1);
    EXPECT_EQ(scene.position(slow).y > 0, ray_hits);
    EXPECT_EQ(scene.position(fast).y > 0, ray_hits);
    return ray_hits;
}

TEST(Filters, UserFunctionDecides) {
    const auto share_a_bit = [](FilterWord a, FilterWord b) { return (a & b) != 0; };
    EXPECT_TRUE(collides(share_a_bit, 0b110, 0b011));
    EXPECT_FALSE(collides(share_a_bit, 0b100, 0b011));
}

TEST(Filters, GroupTableWorksBothWaysRound) {
    GroupFilter groups;
    must(groups.set_collides(2, 63, false));
    must(groups.set_collides(2, 5, false));
    must(groups.set_collides(5, 2, true));
    EXPECT_FALSE(collides(groups, 2, 63));
    EXPECT_FALSE(collides(groups, 63, 2));
    EXPECT_TRUE(collides(groups, 2, 5));
    EXPECT_TRUE(collides(groups, 2, 127));
    EXPECT_FALSE(groups.set_collides(64, 0, false));
}

TEST(Filters, LayersDecideBetweenSystemsAndSubsystemsWithin) {
    LayerFilter layers;
    must(layers.set_collides(1, 2, false));
    const auto meet = [&](const LayerTag& a, const LayerTag& b) {
        return collides(layers, must(LayerFilter::word(a)), must(LayerFilter::word(b)));
    };
    EXPECT_FALSE(meet({1}, {2}));
    EXPECT_FALSE(meet({1, 7}, {2, 8}));
    EXPECT_TRUE(meet({1, 7, 1}, {1, 8, 2, 1}));
    EXPECT_FALSE(meet({1, 16383, 1}, {1, 16383, 2, 1}));
    EXPECT_FALSE(meet({1, 7, 2, 63}, {1, 7, 63}));
    EXPECT_TRUE(meet({1, 7, 1}, {2, 7, 3, 2}));
    EXPECT_TRUE(meet({1, 7}, {1, 7}));
    for (const LayerTag& tag : {LayerTag{64}, {0, 16384}, {0, 0, 64}, {0, 0, 0, 64}})
        EXPECT_FALSE(LayerFilter::word(tag));
}

class Sleep : public testing::Test {
protected:
    void SetUp() override {
        scene_.run(2);
        for (const BodyId body : {lower_, upper_, apart_}) ASSERT_FALSE(scene_.state(body).awake);
    }

    Scene scene_;
    BodyId floor_ = scene_.add_floor();
    BodyId lower_ = scene_.add({.shape = cube(0.5f), .pose = {{0, 0.5, 0}}});
    BodyId upper_ = scene_.add({.shape = cube(0.5f), .pose = {{0, 1.5, 0}}});
    BodyId apart_ = scene_.add({.shape = cube(0.5f), .pose = {{5, 0.5, 0}}});
};

TEST_F(Sleep, NothingChangesUntilAPushWakesOneIsland) {
    const std::uint64_t hash = scene_.world.state_hash();
    scene_.run(1);
    EXPECT_EQ(scene_.world.state_hash(), hash);
    must(scene_.world.apply_force(upper_, {1, 0, 0}));
    EXPECT_TRUE(scene_.state(lower_).awake);
    EXPECT_FALSE(scene_.state(apart_).awake);
    EXPECT_TRUE(scene_.settle(lower_, 1));
}

TEST_F(Sleep, StruckBodyRespondsInTheSameTick) {
    const BodyId shot =
        scene_.add({.shape = cube(0.4f), .pose = {{8, 0.5, 0}}, .linear_velocity = {-40, 0, 0}, .gravity_scale = 0});
    for (int tick = 0; tick < 10 && scene_.velocity(shot).x == -40; ++tick) scene_.step();
    EXPECT_LT(scene_.velocity(apart_).x, -5);
}

TEST_F(Sleep, LosingItsSupportWakesABody) {
    must(scene_.world.remove_body(lower_));
    scene_.run(2);
    EXPECT_NEAR(scene_.position(upper_).y, 0.5, 1e-3);
    must(scene_.world.set_pose(floor_, {{0, -3, 0}}));
    scene_.run(2);
    EXPECT_NEAR(scene_.position(apart_).y, -1.5, 1e-3);
}

TEST_F(Sleep, StaticBodyMovedIntoASleeperPushesItOut) {
    const BodyId wall = scene_.add_static(cube(1), {{20, 1, 0}});
    scene_.step();
    must(scene_.world.set_pose(wall, {{6.3, 0.5, 0}}));
    scene_.run(2);
    EXPECT_LT(scene_.position(apart_).x, 4.81);
}

TEST_F(Sleep, NewGravityWakesEverything) {
    must(scene_.world.set_gravity({0, 2, 0}));
    scene_.run(1);
    EXPECT_NEAR(scene_.velocity(apart_).y, 2, 0.01);
}

TEST_F(Sleep, OneRestlessBodyKeepsItsIslandAwake) {
    BodyDef def = must(scene_.world.definition(upper_));
    def.can_sleep = false;
    must(scene_.world.redefine(upper_, def));
    EXPECT_FALSE(scene_.settle(lower_, 2));
}

TEST_F(Sleep, BodyCanStartAsleepInTheAir) {
    const BodyId body = scene_.add({.shape = cube(0.5f), .pose = {{9, 3, 0}}, .awake = false});
    scene_.run(0.5);
    EXPECT_EQ(scene_.position(body).y, 3);
    must(scene_.world.wake(body));
    scene_.run(2);
    EXPECT_NEAR(scene_.position(body).y, 0.5, 1e-3);
}

TEST(Redefine, TurnsAKinematicBodyDynamicAndKeepsItsJoint) {
    Scene scene;
    const BodyId body =
        scene.add({.shape = ball(0.1f), .motion = Motion::kKinematic, .pose = {{1, 0, 0}}, .user_data = 42});
    const JointId joint = scene.join({.body_b = body, .kind = PointJoint{}});
    scene.run(0.5);
    BodyDef def = must(scene.world.definition(body));
    EXPECT_EQ(def.user_data, 42U);
    def.motion = Motion::kDynamic;
    must(scene.world.redefine(body, def));
    scene.run(0.6);
    EXPECT_LT(scene.position(body).y, -0.9);
    EXPECT_LT(scene.state(joint).distance, 1e-3);
}

class Queries : public testing::TestWithParam<BroadPhaseType> {
protected:
    static constexpr DVec3 kFar{3000, 0, 3000};

    Scene scene_{{.gravity = {}, .broad_phase = GetParam()}};
    BodyId zone_ =
        scene_.add({.shape = cube(0.5f), .motion = Motion::kStatic, .pose = {kFar + DVec3{2, 0, 0}}, .trigger = true});
    BodyId ball_ = scene_.add({.shape = ball(1), .pose = {kFar + DVec3{5, 0, 0}}, .material = kIce});
    BodyId pair_ =
        scene_.add_static(must(make_shape({{cube(1), {{0, 5, 0}}}, {cube(1), {}}})), {kFar + DVec3{10, 0, 0}});
    BodyId ground_ = scene_.add_static(flat_mesh(20, 1), {kFar + DVec3{0, -3, 0}});
};

TEST_P(Queries, RayNamesTheClosestBodyPartAndTriangle) {
    RayQuery ray{.origin = kFar, .direction = {7, 0, 0}};
    QueryHit hit = must(scene_.world.raycast(ray)).value();
    EXPECT_EQ(hit.body, ball_);
    EXPECT_NEAR(hit.distance, 4, 1e-5);
    EXPECT_LT(distance(hit.position, kFar + DVec3{4, 0, 0}), 1e-5);
    EXPECT_LT(distance(hit.normal, Vec3{-1, 0, 0}), 1e-5);
    EXPECT_EQ(hit.material, kIce);
    EXPECT_EQ(hit.part.triangle, kNoTriangle);

    ray.filter = {.ignore = ball_};
    hit = must(scene_.world.raycast(ray)).value();
    EXPECT_EQ(hit.body, pair_);
    EXPECT_EQ(hit.part.sub_shape, 1U);
    ray.max_distance = 8.9f;
    EXPECT_FALSE(must(scene_.world.raycast(ray)));
    ray.filter.triggers = true;
    EXPECT_EQ(must(scene_.world.raycast(ray)).value().body, zone_);

    hit = must(scene_.world.raycast({.origin = kFar + DVec3{1, 0, -5}, .direction = {0, -1, 0}})).value();
    EXPECT_EQ(hit.body, ground_);
    EXPECT_EQ(hit.part.triangle, 1U);
}

TEST_P(Queries, CallbackTakesAllOrStops) {
    for (const Search answer : {Search::kContinue, Search::kStop}) {
        int hits = 0;
        const auto count = [&](const QueryHit&) { return ++hits, answer; };
        must(scene_.world.raycast({.origin = kFar, .direction = {1, 0, 0}}, count));
        must(scene_.world.sweep(ball(0.1f), {.start = {kFar}, .direction = {1, 0, 0}}, count));
        must(scene_.world.overlap(box({10, 10, 1}), {.pose = {kFar + DVec3{5, 8, 0}}}, count));
        EXPECT_EQ(hits, answer == Search::kStop ? 3 : 2 + 2 + 3);
    }
}

TEST_P(Queries, SweepAndOverlapMeasureTheGap) {
    const QueryHit swept = must(scene_.world.sweep(cube(0.5f), {.start = {kFar}, .direction = {1, 0, 0}})).value();
    EXPECT_EQ(swept.body, ball_);
    EXPECT_NEAR(swept.distance, 3.5, 1e-3);

    const QueryHit deepest = must(scene_.world.overlap(ball(2), {.pose = {kFar + DVec3{7.75, 0, 0}}})).value();
    EXPECT_EQ(deepest.body, pair_);
    EXPECT_NEAR(deepest.depth, 0.75, 1e-4);
    EXPECT_FALSE(must(scene_.world.overlap(ball(1), {.pose = {kFar + DVec3{7.5, 0, 0}}})));
}

TEST_P(Queries, FollowBodiesAsTheyMove) {
    must(scene_.world.set_velocity(ball_, {0, 0, 120}));
    scene_.step();
    EXPECT_EQ(must(scene_.world.raycast({.origin = kFar + DVec3{0, 0, 2}, .direction = {1, 0, 0}})).value().body,
              ball_);
    must(scene_.world.set_pose(ball_, {{0, 50, 0}}));
    EXPECT_EQ(must(scene_.world.raycast({.direction = {0, 1, 0}})).value().body, ball_);
    must(scene_.world.remove_body(ball_));
    EXPECT_FALSE(must(scene_.world.raycast({.direction = {0, 1, 0}})));
}

INSTANTIATE_TEST_SUITE_P(EachBroadPhase, Queries,
                         testing::Values(BroadPhaseType::kAabbTree, BroadPhaseType::kSweepAndPrune,
                                         BroadPhaseType::kQuadtree));

template <class T>
testing::AssertionResult refused(const Result<T>& result, std::string_view cause) {
    if (result) return testing::AssertionFailure() << "it was accepted";
    if (result.error().message.find(cause) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it was refused with: " << result.error().message;
}

TEST(Misuse, BadWorldsAreRefused) {
    EXPECT_TRUE(refused(World::create({.gravity = {0, kNan, 0}}), "gravity"));
    EXPECT_TRUE(refused(World::create({.hertz = 0}), "tick rate"));
    EXPECT_TRUE(refused(World::create({.substeps = 0}), "substeps"));
    EXPECT_TRUE(refused(World::create({.restitution_threshold = kNan}), "threshold"));
}

/// After whatever a test tries, the world must run on exactly as its untouched twin does.
class MisuseOfAWorld : public testing::Test {
protected:
    static BodyId populate(Scene& scene) {
        scene.add_floor();
        return scene.add({.shape = cube(0.5f), .pose = {{0, 1, 0}}, .angular_velocity = {1, 2, 3}});
    }

    void TearDown() override {
        Scene twin;
        populate(twin);
        twin.run(1);
        scene_.run(1);
        EXPECT_EQ(world_.state_hash(), twin.world.state_hash());
    }

    Scene scene_;
    World& world_ = scene_.world;
    BodyId body_ = populate(scene_);
    Shape shape_ = ball(1);
};

TEST_F(MisuseOfAWorld, BadBodies) {
    const Mat3 unit = Mat3::identity();
    const std::vector<std::pair<BodyDef, std::string_view>> cases{
        {{}, "shape"},
        {{.shape = flat_mesh(1, 1)}, "mesh"},
        {{.shape = shape_, .pose = {{kNan, 0, 0}}}, "position"},
        {{.shape = shape_, .pose = {{1e30, 0, 0}}}, "position"},
        {{.shape = shape_, .pose = {{}, {0, 0, 0, 0}}}, "rotation"},
        {{.shape = shape_, .linear_velocity = {kInfinity, 0, 0}}, "linear velocity"},
        {{.shape = shape_, .angular_velocity = {1e30f, 0, 0}}, "angular velocity"},
        {{.shape = shape_, .density = 0}, "density"},
        {{.shape = shape_, .mass = MassProperties{0, {}, unit}}, "mass"},
        {{.shape = shape_, .mass = MassProperties{1, {kNan, 0, 0}, unit}}, "centre of mass"},
        {{.shape = shape_, .mass = MassProperties{1, {}, {}}}, "inertia"},
        {{.shape = shape_, .mass = MassProperties{1, {}, Mat3::diagonal({1, -1, -1})}}, "inertia"},
        {{.shape = shape_, .material = {.friction = -1}}, "friction"},
        {{.shape = shape_, .linear_drag = -1}, "drag"},
        {{.shape = shape_, .gravity_scale = kNan}, "gravity scale"},
    };
    for (const auto& [def, cause] : cases) {
        EXPECT_TRUE(refused(world_.add_body(def), cause));
        EXPECT_TRUE(refused(world_.redefine(body_, def), cause));
    }
}

TEST_F(MisuseOfAWorld, BadValues) {
    EXPECT_TRUE(refused(world_.set_gravity({kNan, 0, 0}), "finite"));
    EXPECT_TRUE(refused(world_.set_pose(body_, {{0, kInfinity, 0}}), "finite"));
    EXPECT_TRUE(refused(world_.set_velocity(body_, {}, {kNan, 0, 0}), "finite"));
    EXPECT_TRUE(refused(world_.move_kinematic(body_, {}), "kinematic"));
    EXPECT_TRUE(refused(world_.apply_force(body_, {1, 0, 0}, DVec3{kNan, 0, 0}), "point"));
    EXPECT_TRUE(refused(world_.apply_force(body_, {3e38f, 0, 0}), "speed"));
    EXPECT_TRUE(refused(world_.apply_torque(body_, {kNan, 0, 0}), "finite"));
    EXPECT_TRUE(refused(world_.apply_impulse(body_, {3e38f, 0, 0}, DVec3{0, 1e8, 0}), "velocity"));
    EXPECT_TRUE(refused(world_.interpolated_pose(body_, kNan), "fraction"));
    EXPECT_TRUE(refused(world_.raycast({}), "direction"));
    EXPECT_TRUE(refused(world_.raycast({.direction = {1, 0, 0}, .max_distance = -1}), "distance"));
    EXPECT_TRUE(refused(world_.sweep({}, {.direction = {1, 0, 0}}), "shape"));
    EXPECT_TRUE(refused(world_.overlap(shape_, {.pose = {{kNan, 0, 0}}}), "finite"));
}

TEST_F(MisuseOfAWorld, BadJoints) {
    const std::vector<std::pair<JointDef, std::string_view>> cases{
        {{}, "two different"},
        {{body_, body_}, "two different"},
        {{body_, {9, 1}}, "no body"},
        {{.body_a = body_, .frame = joint_frame({}, {0, 0, 0})}, "rotation"},
        {{.body_a = body_, .break_impulse = kNan}, "break"},
        {{body_, {}, DistanceJoint{}}, "length"},
        {{body_, {}, DistanceJoint{.length = 1, .stiffness = -1}}, "stiffness"},
        {{body_, {}, HingeJoint{.limit = AngleRange{1, -1}}}, "angle"},
        {{body_, {}, HingeJoint{.motor = {.speed = kNan}}}, "speed"},
        {{body_, {}, SwingTwistJoint{.max_swing_y = 0}}, "swing"},
        {{body_, {}, PointJoint{.friction = kInfinity}}, "friction"},
    };
    for (const auto& [def, cause] : cases) EXPECT_TRUE(refused(world_.add_joint(def), cause));
}

TEST_F(MisuseOfAWorld, StaleHandlesEvenWhenTheSlotIsUsedAgain) {
    const BodyId gone = scene_.add({.shape = shape_, .pose = {{9, 9, 9}}});
    const JointId joint = scene_.join({.body_a = gone});
    must(world_.remove_body(gone));
    const BodyId heir = scene_.add({.shape = shape_, .pose = {{9, 9, 9}}});
    ASSERT_EQ(heir.index, gone.index);
    for (const BodyId bad : {gone, BodyId{}, BodyId{1000, 1}}) {
        EXPECT_FALSE(world_.contains(bad));
        EXPECT_TRUE(refused(world_.state(bad), "no body"));
        EXPECT_TRUE(refused(world_.definition(bad), "no body"));
        EXPECT_TRUE(refused(world_.interpolated_pose(bad, 0), "no body"));
        for (const Result<>& result :
             {world_.remove_body(bad), world_.redefine(bad, {.shape = shape_}), world_.set_pose(bad, {}),
              world_.set_velocity(bad, {}), world_.move_kinematic(bad, {}), world_.wake(bad),
              world_.apply_force(bad, {}), world_.apply_impulse(bad, {})}) {
            EXPECT_TRUE(refused(result, "no body"));
        }
    }
    EXPECT_TRUE(refused(world_.state(joint), "no joint"));
    EXPECT_TRUE(refused(world_.set_joint(joint, FixedJoint{}), "no joint"));
    EXPECT_TRUE(refused(world_.remove_joint(joint), "no joint"));
    must(world_.remove_body(heir));
}

TEST_F(MisuseOfAWorld, ChangesFromAQueryCallback) {
    int calls = 0;
    must(world_.raycast({.origin = {0, 5, 0}, .direction = {0, -1, 0}}, [&](const QueryHit& hit) {
        ++calls;
        EXPECT_TRUE(refused(world_.remove_body(hit.body), "callback"));
        EXPECT_TRUE(refused(world_.add_body({.shape = shape_}), "callback"));
        EXPECT_TRUE(refused(world_.step(), "callback"));
        EXPECT_TRUE(world_.state(hit.body));
        EXPECT_TRUE(world_.raycast({.direction = {1, 0, 0}}));
        return Search::kContinue;
    }));
    EXPECT_EQ(calls, 2);
}

TEST(Misuse, ChangesFromTheFilterAreRefused) {
    World* world = nullptr;
    int refusals = 0;
    Scene scene({.filter = [&](FilterWord, FilterWord) {
        refusals += refused(world->step(), "filter") ? 1 : 0;
        return true;
    }});
    world = &scene.world;
    scene.add_floor();
    scene.add({.shape = ball(1)});
    scene.step();
    EXPECT_EQ(refusals, 1);
}

/// Makes calls that are valid but senseless, on bodies and joints picked at random.
class Meddler {
public:
    explicit Meddler(std::uint64_t seed) : random_(seed) { scene_.add_static(flat_mesh(30, 3)); }

    void meddle() {
        World& world = scene_.world;
        std::erase_if(bodies_, [&](BodyId body) { return !world.contains(body); });
        std::erase_if(joints_, [&](JointId joint) { return !world.contains(joint); });
        while (bodies_.size() < 12) bodies_.push_back(scene_.add(any_body()));
        const BodyId body = pick(bodies_);
        const BodyId other = pick(bodies_);
        const bool is_static = must(world.definition(body)).motion == Motion::kStatic;
        const std::uint32_t action = random_.below(8);
        if (action == 0) must(world.remove_body(body));
        if (action == 1) must(world.redefine(body, any_body()));
        if (action == 2) must(world.set_pose(body, any_pose()));
        if (action == 3 && !is_static)
            must(world.set_velocity(body, to_float(random_.in_cube(30)), to_float(random_.in_cube(30))));
        if (action == 4 && !joints_.empty()) must(world.set_joint(pick(joints_), pick(kinds_)));
        if (action == 5 && body != other)
            joints_.push_back(scene_.join({body, other, pick(kinds_), any_pose(), {}, 1e4f}));
        scene_.step();
    }

    /// Each contact's events must run begin, persist, end, and no state may be lost to overflow.
    void check() {
        for (const ContactEvent& event : scene_.world.events().contacts) {
            const std::pair pair{event.body_a, event.body_b};
            const bool was_touching = std::erase(touching_, pair) > 0;
            ASSERT_EQ(was_touching, event.phase != Phase::kBegin);
            if (event.phase != Phase::kEnd) touching_.push_back(pair);
        }
        for (const auto& [a, b] : touching_) ASSERT_TRUE(scene_.world.contains(a) && scene_.world.contains(b));
        for (const BodyId body : bodies_) {
            if (!scene_.world.contains(body)) continue;
            const BodyState state = scene_.state(body);
            ASSERT_TRUE(is_finite(state.velocity_at({})) && is_finite(state.pose.rotation));
        }
    }

private:
    template <class T>
    T pick(const std::vector<T>& items) {
        return items[random_.below(static_cast<std::uint32_t>(items.size()))];
    }

    DTransform any_pose() { return {random_.in_cube(1.5), random_.rotation()}; }

    BodyDef any_body() {
        return {.shape = pick(shapes_),
                .motion = random_.below(4) > 0 ? Motion::kDynamic : static_cast<Motion>(random_.below(2)),
                .pose = any_pose(),
                .density = static_cast<float>(random_.uniform(1, 5000)),
                .locked = random_.below(6) == 0 ? kPlanarXY : LockedAxes{},
                .trigger = random_.below(8) == 0,
                .report_contacts = true,
                .awake = random_.below(3) > 0};
    }

    Random random_;
    Scene scene_;
    std::vector<Shape> shapes_{ball(0.5f), box({1, 0.01f, 0.3f}), capsule(0.05f, 0.6f), chair(1), cube(0.02f)};
    std::vector<JointKind> kinds_{PointJoint{1}, FixedJoint{},
                                  HingeJoint{AngleRange{0, 0}, {.max_force = 50, .speed = 3}},
                                  SwingTwistJoint{0.1f, 3, AngleRange{-1, 1}, {.max_torque = 20}},
                                  DistanceJoint{.mode = DistanceMode::kRope, .length = 0.5f}};
    std::vector<BodyId> bodies_;
    std::vector<JointId> joints_;
    std::vector<std::pair<BodyId, BodyId>> touching_;
};

TEST(Misuse, RandomMeddlingLeavesTheWorldSound) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Meddler meddler(seed);
        for (int tick = 0; tick < 200; ++tick) {
            meddler.meddle();
            ASSERT_NO_FATAL_FAILURE(meddler.check()) << "seed " << seed << ", tick " << tick;
        }
    }
}

}  // namespace
}  // namespace tests
