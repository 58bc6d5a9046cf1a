#include "physcore/math/random.h"
#include "tests/physcore/vehicle/road.h"

#include <algorithm>
#include <limits>

namespace tests {
namespace {

using namespace physcore;

VehicleDef plain_but(FunctionRef<void(VehicleDef&)> change) {
    VehicleDef def = PlainCar{}.def();
    change(def);
    return def;
}

TEST(VehicleBehaviour, TheHandbrakeSwingsTheTailOut) {
    const auto widest_slide = [](float handbrake) {
        Road road(PlainCar{}, {.speed = 18});
        double widest = 0;
        while (road.time < 1.5) {
            road.step({.steer = 0.2f, .handbrake = handbrake});
            widest = std::max(
                widest, trig::acos(dot(road.axis({0, 0, 1}), normalize(to_double(road.state().linear_velocity)))));
        }
        return trig::degrees(widest);
    };
    EXPECT_LT(widest_slide(0), 8);
    EXPECT_GT(widest_slide(1), 30);
}

TEST(VehicleBehaviour, TheGearboxClimbsThenBrakesAndReversesOnANegativeThrottle) {
    Road road;
    std::vector<int> gears{road.vehicle.gear()};
    while (road.time < 60) {
        road.step({.throttle = road.time < 30 ? 1.0f : -1.0f});
        if (road.vehicle.gear() != gears.back()) gears.push_back(road.vehicle.gear());
        ASSERT_LE(road.vehicle.engine_speed(), road.vehicle.definition().engine.max_speed);
    }
    EXPECT_EQ(gears, (std::vector{1, 2, 3, 4, 5, 4, 3, 2, 1, -1}));
    // The limiter holds it there.
    EXPECT_NEAR(road.vehicle.speed(), -680 * 0.32 / (3.3 * 3.8), 0.2);
}

TEST(VehicleBehaviour, TorqueIsSplitByTheShares) {
    Road road(PlainCar{}.chassis(),
              plain_but([](VehicleDef& def) { def.wheels[2].drive_share = def.wheels[3].drive_share = 3; }),
              {.speed = 5});
    road.run(1, {.throttle = 0.6f, .gear = 1});
    // What spins a wheel up does not reach the road.
    const double spin_up = road.acceleration().z / (0.32 * 0.32);
    EXPECT_NEAR((road.wheel(2).longitudinal_force + spin_up) / (road.wheel(0).longitudinal_force + spin_up), 3, 0.05);
}

TEST(VehicleBehaviour, TractionControlHoldsWheelspinToTheBestSlip) {
    for (const bool control : {false, true}) {
        Road road(PlainCar{}.chassis(), plain_but([&](VehicleDef& def) { def.traction_control = control; }),
                  {.friction = 0.15f});
        road.run(2, {.throttle = 1});
        EXPECT_TRUE(control ? road.wheel(0).longitudinal_slip < 0.15f : road.wheel(0).longitudinal_slip > 1);
        EXPECT_NEAR(road.acceleration().z, 0.15 * kG * (control ? 1 : 0.85), 0.05);
    }
}

TEST(VehicleBehaviour, ASweptWheelRollsOverASlotThatARayDropsInto) {
    constexpr double kSlot = 0.16;
    const auto deepest_drop = [](WheelCast cast) {
        Road road(PlainCar{}.chassis(), plain_but([&](VehicleDef& def) { def.cast = cast; }), {.speed = 1});
        EXPECT_TRUE(road.world.remove_body(road.ground));
        road.add_box({9, 1, 10}, {0, -0.5, -3}, Motion::kStatic);
        road.add_box({9, 1, 10}, {0, -0.5, 7 + kSlot}, Motion::kStatic);
        double deepest = 0;
        while (road.time < 1.5) {
            road.step({.gear = 0});
            deepest = std::max(deepest, 0.32 - (road.state().pose * to_double(road.vehicle.wheel_pose(0).position)).y);
        }
        return deepest;
    };
    // The sagitta of the wheel, give or take that of a facet.
    EXPECT_NEAR(deepest_drop(WheelCast::kSweep), 0.32 - std::sqrt(0.32 * 0.32 - kSlot * kSlot / 4), 0.003);
    EXPECT_GT(deepest_drop(WheelCast::kRay), 0.05);
}

TEST(VehicleBehaviour, AHardLandingMeetsTheBumpStopsAndGainsNoEnergy) {
    BodyDef chassis = PlainCar{}.chassis();
    chassis.pose.position.y = 1.5;
    Road road(chassis, PlainCar{}.def());
    bool bottomed = false;
    double lowest = 9;
    double rebound = 0;
    while (road.time < 5) {
        road.step({});
        bottomed = bottomed || road.wheel(0).bottomed;
        lowest = std::min(lowest, road.state().pose.position.y);
        if (bottomed) rebound = std::max(rebound, road.state().pose.position.y);
    }
    EXPECT_TRUE(bottomed);
    // The stop is at 15 cm; half a tick of the fall may pass it.
    EXPECT_GT(lowest, -0.15 - std::sqrt(2 * kG * 1.5) / 120);
    EXPECT_LT(rebound, 0.3);
    EXPECT_NEAR(road.state().pose.position.y, 0, 1e-3);
}

TEST(VehicleBehaviour, BlockersStopOtherThingsAndLeaveTheirOwnVehicleAlone) {
    const auto ball_after = [](bool blockers) {
        // The ball rolls just ahead of the wheel's ray, which would take it for ground.
        Road road(PlainCar{}.chassis(), plain_but([&](VehicleDef& def) {
                      def.blockers = blockers;
                      def.cast = WheelCast::kRay;
                  }));
        const BodyId ball = *road.world.add_body(
            {.shape = *make_shape(Sphere{0.14f}), .pose = {{2, 0.14, 1.35}}, .linear_velocity = {-3, 0, 0}});
        road.run(1, {.brake = 1});
        return road.world.state(ball)->pose.position.x;
    };
    EXPECT_GT(ball_after(true), 0.9);
    EXPECT_LT(ball_after(false), 0.9);

    Road with(PlainCar{.track = 1}.chassis(), [] {
        VehicleDef def = PlainCar{.track = 1}.def();
        def.blockers = true;
        return def;
    }());
    Road without(PlainCar{.track = 1});
    for (Road* road : {&with, &without}) road->run(3, {.throttle = 1, .steer = 0.1f});
    EXPECT_EQ(with.position(), without.position());
    EXPECT_LT(distance(with.world.state(with.wheel(0).blocker)->pose.position,
                       with.state().pose * to_double(with.vehicle.wheel_pose(0).position)),
              0.005);
    const BodyId blocker = with.wheel(0).blocker;
    EXPECT_TRUE(with.vehicle.remove_blockers(with.world));
    EXPECT_FALSE(with.world.contains(blocker));
}

TEST(VehicleBehaviour, BlockersWithNothingNearCostNoTickAndStillMeetRaysAndWhatLiesInTheirPath) {
    for (const float speed : {3.0f, 40.0f}) {
        Road road(PlainCar{}.chassis(), plain_but([](VehicleDef& def) {
                      def.blockers = true;
                      def.cast = WheelCast::kRay;
                  }),
                  {.speed = speed, .sleep = true});
        // Asleep beside the chassis and the wheel's ray, where only the tyre's shoulder reaches it.
        const BodyId post = road.add_box({0.2f, 0.5f, 0.2f}, {0.95, 0.25, 3.0 * speed}, Motion::kDynamic);
        road.run(0.5);
        for (int tick = 0; tick < 30; ++tick) {
            road.step({});
            const DVec3 hub = road.state().pose * to_double(road.vehicle.wheel_pose(0).position);
            const auto hit = road.world.raycast({hub + DVec3{1, 0, 0}, {-1, 0, 0}, 1}).value();
            ASSERT_TRUE(hit && hit->body == road.wheel(0).blocker);
            EXPECT_NEAR(hit->distance, 0.9, 1e-3);
            const BodyState blocker = *road.world.state(hit->body);
            EXPECT_FALSE(blocker.awake);
            EXPECT_LT(distance(blocker.pose.position, hub), 1e-3);
            EXPECT_NEAR(blocker.linear_velocity.z, speed, 0.01 * speed);
        }
        float fastest = 0;
        while (road.time < 3.2) {
            road.step({});
            fastest = std::max(fastest, road.world.state(post)->linear_velocity.z);
        }
        EXPECT_GT(fastest, 0.3 * speed);
        EXPECT_TRUE(road.world.remove_body(post));
        road.run(0.5);
        EXPECT_FALSE(road.world.state(road.wheel(0).blocker)->awake);
    }
}

TEST(VehicleBehaviour, AHitchedTrailerSharesItsWeightAsALeverDoesAndStaysParkedAcrossASlope) {
    // The rear axle alone, 1.4 m behind the centre of mass, and a hitch 2.6 m ahead of that.
    VehicleDef def = PlainCar{}.def();
    def.wheels.erase(def.wheels.begin(), def.wheels.begin() + 2);
    for (WheelDef& wheel : def.wheels) wheel.sprung_mass = 1400 * 2.6f / 4 / 2;
    Road road(PlainCar{}.chassis(), def);
    ASSERT_TRUE(
        road.world.add_joint({.body_b = road.vehicle.chassis(), .kind = PointJoint{}, .frame = {{0, 0.5, 2.6}}}));
    road.run(3);
    EXPECT_NEAR(road.wheel(0).load + road.wheel(1).load, 1400 * kG * 2.6 / 4, 10);
    EXPECT_NEAR(road.wheel(0).travel, 0, 1e-3);

    ASSERT_TRUE(road.world.set_gravity({2.5f, -9.5f, 0}));
    road.run(4, {.handbrake = 1});
    const DVec3 parked = road.position();
    road.run(5, {.handbrake = 1});
    EXPECT_LT(distance(road.position(), parked), 5e-4);
}

TEST(VehicleBehaviour, ItPushesBackOnARaftAndRidesOneThatMoves) {
    Road road(PlainCar{}, {.friction = 0});
    EXPECT_TRUE(road.world.set_pose(road.ground, {{0, -0.7, 0}}));
    const BodyId raft = road.add_box({4, 0.2f, 20}, {0, -0.1, 0}, Motion::kDynamic);
    road.run(2, {.throttle = 0.5f});
    const double momentum = 1400 * road.state().linear_velocity.z;
    EXPECT_GT(momentum, 1400);
    EXPECT_NEAR(500 * 16 * road.world.state(raft)->linear_velocity.z, -momentum, 0.01 * momentum);

    Road ferry;
    EXPECT_TRUE(ferry.world.remove_body(ferry.ground));
    EXPECT_TRUE(ferry.world.set_velocity(ferry.add_box({20, 1, 20}, {0, -0.5, 0}, Motion::kKinematic), {1, 0, 2}));
    ferry.run(4, {.brake = 1});
    EXPECT_LT(distance(ferry.state().linear_velocity, {1, 0, 2}), 1e-3);
    EXPECT_NEAR(ferry.vehicle.speed(), 0, 1e-3);
}

TEST(VehicleBehaviour, ItDrivesOverALightPlankWithoutFlingingIt) {
    Road road(PlainCar{}, {.speed = 3});
    const BodyId plank = road.add_box({2.4f, 0.03f, 0.2f}, {0, 0.015, 3}, Motion::kDynamic);
    road.run(3);
    EXPECT_GT(road.position().z, 6);
    EXPECT_LT(distance(road.world.state(plank)->pose.position, {0, 0.015, 3}), 0.3);
}

TEST(VehicleBehaviour, ItSleepsAndWakesForTheThrottleOrWhenTheGroundGoes) {
    Road road(PlainCar{}.chassis(), plain_but([](VehicleDef& def) { def.blockers = true; }), {.sleep = true});
    road.run(4, {.brake = 1});
    EXPECT_FALSE(road.state().awake);
    EXPECT_FALSE(road.world.state(road.wheel(0).blocker)->awake);
    road.run(1, {.throttle = 1});
    EXPECT_GT(road.vehicle.speed(), 2);
    road.run(5, {.brake = 1});
    EXPECT_FALSE(road.state().awake);
    EXPECT_TRUE(road.world.remove_body(road.ground));
    road.run(1, {.brake = 1});
    EXPECT_NEAR(road.state().linear_velocity.y, -kG, 0.01);
}

TEST(VehicleBehaviour, AMotorcycleLeansToBalanceItsTurnAndFallsWithoutItsRider) {
    VehicleDef def{.balance = true};
    def.wheels = {{.center = {0, 0.32f, 0.7f}, .width = 0.1f, .steer = 0.5f},
                  {.center = {0, 0.32f, -0.7f}, .width = 0.1f, .drive_share = 1, .cornering = 1.5f}};
    tune_springs(def, 250, {0, 0.55f, 0}, 2, 0.5f);
    BodyDef frame{.shape = *make_shape({CompoundChild{*make_shape(Box{{0.1f, 0.2f, 0.6f}}), {{0, 0.7f, 0}}}}),
                  .mass = MassProperties{250, {0, 0.55f, 0}, Mat3::diagonal({60, 50, 18})}};
    Road road(frame, def, {.speed = 12});
    while (road.time < 5)
        road.step({.throttle = std::clamp(0.1f * (12 - road.vehicle.speed()), 0.0f, 1.0f), .steer = 0.1f});
    const DVec3 left = normalize(cross(DVec3{0, 1, 0}, road.axis({0, 0, 1})));
    const double expected = std::atan(dot(road.acceleration(), left) / kG);
    EXPECT_GT(expected, 0.3);
    EXPECT_NEAR(std::asin(dot(road.axis({0, 1, 0}), left)), expected, 0.02);
    road.run(6, {.brake = 0.1f});
    EXPECT_GT(road.axis({0, 1, 0}).y, 0.9999);
    EXPECT_TRUE(road.world.apply_angular_impulse(road.vehicle.chassis(), to_float(road.axis({0, 0, 2}))));
    road.run(3, {.brake = 0.1f, .balance = false});
    EXPECT_LT(road.axis({0, 1, 0}).y, 0.5);
}

TEST(VehicleBehaviour, WildDrivingNeverPassesTheFrictionCircleAndRepeatsExactly) {
    const auto thrash = [](float hertz) {
        Road road(PlainCar{}.chassis(),
                  plain_but([](VehicleDef& def) { def.anti_lock = def.traction_control = false; }),
                  {.hertz = hertz, .friction = 0.8f});
        Random random(5);
        const auto from = [&](double low) { return static_cast<float>(std::max(random.uniform(-1, 1), low)); };
        VehicleInput input;
        for (int tick = 0; tick < 1500; ++tick) {
            if (tick % 25 == 0)
                input = {std::min(from(-1) + 0.6f, 1.0f), from(-1), tick % 125 == 0 ? from(0) : 0,
                         tick % 175 == 0 ? from(0) : 0};
            road.step(input);
            for (const WheelState& wheel : road.vehicle.wheels()) {
                EXPECT_LE(std::hypot(wheel.longitudinal_force, wheel.lateral_force), 0.8 * wheel.load * 1.001);
                EXPECT_LT(std::abs(wheel.spin), 900);
            }
        }
        return road.world.state_hash();
    };
    for (const float hertz : {20.0f, 60.0f}) EXPECT_EQ(thrash(hertz), thrash(hertz));
}

TEST(VehicleBehaviour, NonsenseIsRefusedByName) {
    Road road;
    const auto refusal = [&](FunctionRef<void(VehicleDef&)> change) {
        const auto made = Vehicle::create(road.world, road.vehicle.chassis(), plain_but(change));
        return made ? "" : made.error().message;
    };
    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_TRUE(refusal([&](VehicleDef& def) { def.wheels[2].radius = nan; }).starts_with("wheel 2: the radius"));
    EXPECT_NE(refusal([](VehicleDef& def) { def.wheels.clear(); }), "");
    EXPECT_NE(refusal([](VehicleDef& def) { def.anti_roll_bars = {{0, 4, 1}}; }), "");
    EXPECT_NE(refusal([](VehicleDef& def) { def.gearbox.ratios = {1, 2}; }), "");
    EXPECT_NE(refusal([](VehicleDef& def) { def.tire.lateral = {{0, 0}, {0.2f, 1}, {0.1f, 1}}; }), "");
    EXPECT_NE(refusal([](VehicleDef& def) { def.forward = def.up; }), "");
    EXPECT_FALSE(Vehicle::create(road.world, road.ground, PlainCar{}.def()));
    EXPECT_FALSE(road.vehicle.drive(road.world, {.steer = nan}));
    EXPECT_FALSE(road.vehicle.drive(road.world, {.gear = 6}));
    EXPECT_TRUE(road.world.remove_body(road.vehicle.chassis()));
    EXPECT_FALSE(road.vehicle.drive(road.world, {}));
}

}  // namespace
}  // namespace tests
