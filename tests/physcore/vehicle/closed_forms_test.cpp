#include "tests/physcore/vehicle/road.h"

#include <algorithm>

namespace tests {
namespace {

using namespace physcore;

double stopping_distance(const VehicleDef& def, const RoadDef& setup) {
    Road road(PlainCar{}.chassis(), def, setup);
    while (road.vehicle.speed() > 0.01f && road.time < 60) road.step({.brake = 1});
    return road.position().z;
}

/// The most that it holds for a second, as the steering is slowly wound on at a steady speed.
double cornering_limit(const RoadDef& setup) {
    Road road(PlainCar{}, setup);
    double best = 0;
    for (int second = 0; second < 20; ++second) {
        double sum = 0;
        for (int tick = 0; tick < static_cast<int>(setup.hertz); ++tick) {
            road.step({.throttle = std::clamp(setup.speed - road.vehicle.speed(), 0.0f, 1.0f),
                       .steer = static_cast<float>(0.02 * road.time)});
            sum += cross(normalize(to_double(road.before.linear_velocity)), road.acceleration()).y * road.dt;
        }
        best = std::max(best, sum);
    }
    return best;
}

double seconds_to_100(float hertz) {
    Road road(PlainCar{}, {.hertz = hertz});
    while (road.vehicle.speed() < 100 / 3.6f && road.time < 60) road.step({.throttle = 1});
    return road.time;
}

/// The times and heights of the crests of a bounce.
std::vector<std::array<double, 2>> bounce_crests(const PlainCar& car, float hertz) {
    Road road(car, {.hertz = hertz});
    EXPECT_TRUE(road.world.set_velocity(road.vehicle.chassis(), {0, -0.3f, 0}));
    std::vector<std::array<double, 2>> crests;
    while (crests.size() < 3 && road.time < 10) {
        road.step({});
        const double from = road.before.linear_velocity.y;
        const double to = road.state().linear_velocity.y;
        if (from > 0 && to <= 0)
            crests.push_back({road.time + road.dt * to / (from - to), road.position().y - car.center_height});
    }
    return crests;
}

TEST(VehicleClosedForms, WheelLoadsSumToTheWeightAndFollowTheLeverRule) {
    for (const WheelCast cast : {WheelCast::kRay, WheelCast::kSweep}) {
        const PlainCar car;
        VehicleDef def = car.def();
        def.cast = cast;
        Road road(car.chassis(), def);
        road.run(3);
        const double weight = car.mass * kG;
        const double front = road.wheel(0).load + road.wheel(1).load;
        EXPECT_NEAR(front + road.wheel(2).load + road.wheel(3).load, weight, 1e-3 * weight);
        EXPECT_NEAR(front, weight * car.to_rear / (car.to_front + car.to_rear), 2e-3 * weight);
        EXPECT_NEAR(road.position().y, car.center_height, 1e-3);
    }
}

TEST(VehicleClosedForms, ItBouncesAtTheRideFrequencyAndDecaysByTheDampingRatio) {
    for (const float ride : {1.0f, 2.5f}) {
        const PlainCar car{.ride_hertz = ride, .damping_ratio = 0.1f};
        const auto crests = bounce_crests(car, 60);
        ASSERT_EQ(crests.size(), 3U);
        const double damped = ride * std::sqrt(1 - 0.01);
        EXPECT_NEAR(2 / (crests[2][0] - crests[0][0]), damped, 0.02 * damped);
        // The world's substeps add a damping ratio of about w dt / 24.
        EXPECT_NEAR(std::log(crests[0][1] / crests[2][1]) / (4 * trig::kPi), 0.1, 0.015);
    }
}

TEST(VehicleClosedForms, BrakingMovesLoadForwardAndTheNoseDives) {
    const PlainCar car;
    Road road(car, {.speed = 30});
    road.run(2, {.brake = 0.2f});
    const double wheelbase = car.to_front + car.to_rear;
    const double moved = road.wheel(0).load + road.wheel(1).load - car.mass * kG * car.to_rear / wheelbase;
    const double expected = car.mass * -road.acceleration().z * car.center_height / wheelbase;
    EXPECT_NEAR(moved, expected, 0.05 * expected);
    // Four brakes of 600 N m, on the mass and the wheels' inertia; the engine's is left out by the margin.
    EXPECT_NEAR(-road.acceleration().z, 4 * 600 / 0.32 / (car.mass + 4 / (0.32 * 0.32)), 0.3);
    EXPECT_LT(road.axis({0, 0, 1}).y, -0.005);
}

TEST(VehicleClosedForms, ItStopsInTheDistanceThatTheSurfaceAllows) {
    for (const float friction : {1.0f, 0.6f, 0.2f}) {
        VehicleDef def = PlainCar{}.def();
        const double ideal = 25 * 25 / (2 * friction * kG);
        EXPECT_NEAR(stopping_distance(def, {.friction = friction, .speed = 25}), ideal, 0.05 * ideal);
        def.anti_lock = false;
        const double sliding = ideal / def.tire.longitudinal.back().y;
        EXPECT_NEAR(stopping_distance(def, {.friction = friction, .speed = 25}), sliding, 0.05 * sliding);
    }
}

TEST(VehicleClosedForms, ItCornersAtNearlyTheGripAndNoMore) {
    for (const float friction : {1.0f, 0.5f}) {
        const double limit = cornering_limit({.friction = friction, .speed = 18});
        EXPECT_GT(limit, 0.9 * friction * kG);
        EXPECT_LT(limit, 1.01 * friction * kG);
    }
}

TEST(VehicleClosedForms, TheInnerWheelsLiftAtHalfTheTrackOverTheHeight) {
    for (const float height : {0.7f, 1.1f}) {
        // Stiff, since the closed form is of a body that does not roll.
        const PlainCar car{.center_height = height, .ride_hertz = 5};
        Road road(car, {.friction = 2, .speed = 18});
        while ((road.wheel(0).ground || road.wheel(2).ground || road.time == 0) && road.time < 30)
            road.step({.throttle = std::clamp(18 - road.vehicle.speed(), 0.0f, 1.0f),
                       .steer = static_cast<float>(0.02 * road.time)});
        const double expected = kG * car.track / (2 * height);
        EXPECT_NEAR(dot(road.acceleration(), normalize(cross(DVec3{0, 1, 0}, road.axis({0, 0, 1})))), expected,
                    0.05 * expected);
        road.run(3, {.throttle = 1, .steer = 0.7f});
        EXPECT_LT(road.axis({0, 1, 0}).y, 0.5);
    }
}

TEST(VehicleClosedForms, TopSpeedIsWherePowerMeetsDrag) {
    // One power at every speed, so that the gearing plays no part.
    constexpr float kPower = 90'000;
    VehicleDef def = PlainCar{}.def();
    def.drag_area = 1.6f;
    def.engine.torque.clear();
    for (int speed = 300; speed <= 700; speed += 20)
        def.engine.torque.push_back({static_cast<float>(speed), kPower / static_cast<float>(speed)});
    Road road(PlainCar{}.chassis(), def);
    road.run(80, {.throttle = 1});
    const double expected = std::cbrt(kPower / (0.5 * 1.2 * def.drag_area));
    EXPECT_NEAR(road.vehicle.speed(), expected, 0.02 * expected);
}

TEST(VehicleClosedForms, FirstGearPullsByTheTorqueOverAllTheInertiaAndTheTailSquats) {
    const PlainCar car;
    VehicleDef def = car.def();
    def.engine.torque = {{0, 150}};
    Road road(car.chassis(), def, {.speed = 4});
    road.run(1.5, {.throttle = 1, .gear = 1});
    const double lever = def.gearbox.ratios[0] * def.gearbox.final_drive / 0.32;
    const double expected = 150 * lever / (car.mass + 4 / (0.32 * 0.32) + def.engine.inertia * lever * lever);
    EXPECT_NEAR(road.acceleration().z, expected, 0.02 * expected);
    EXPECT_NEAR(road.vehicle.engine_speed() - road.wheel(0).spin * lever * 0.32,
                (150 - def.engine.inertia * expected * lever) / def.gearbox.clutch_strength, 3);
    EXPECT_GT(road.axis({0, 0, 1}).y, 0.005);
}

TEST(VehicleClosedForms, AckermannAimsBothWheelsAtOneCentreAndItTurnsAboutIt) {
    const PlainCar car;
    Road road(car, {.speed = 1.5f});
    road.run(2, {.steer = 1, .gear = 0});
    const double wheelbase = car.to_front + car.to_rear;
    EXPECT_NEAR(1 / std::tan(road.wheel(1).steer) - 1 / std::tan(road.wheel(0).steer), car.track / wheelbase, 1e-4);
    const double radius = wheelbase / std::tan(0.55);
    EXPECT_NEAR(road.vehicle.speed() / road.state().angular_velocity.y, radius, 0.03 * radius);
}

TEST(VehicleClosedForms, ItRollsOutwardByTheStiffnessOfSpringsAndBars) {
    for (const float bar : {0.0f, 20'000.0f}) {
        const PlainCar car;
        VehicleDef def = car.def();
        def.anti_roll_bars = {{0, 1, bar}, {2, 3, bar}};
        Road road(car.chassis(), def, {.speed = 15});
        road.run(3, {.steer = 0.08f});
        const double stiffness =
            (def.wheels[0].stiffness + def.wheels[2].stiffness + 4 * bar) * car.track * car.track / 2;
        const double sideways = dot(road.acceleration(), normalize(cross(DVec3{0, 1, 0}, road.axis({0, 0, 1}))));
        const double expected =
            car.mass * sideways * car.center_height / (stiffness - car.mass * kG * car.center_height);
        EXPECT_GT(sideways, 2);
        EXPECT_NEAR(road.axis({1, 0, 0}).y, expected, 0.05 * expected);
    }
}

TEST(VehicleClosedForms, ParkedOnFifteenDegreesItMovesUnderAMillimetreInTenSeconds) {
    const auto down = static_cast<float>(kG * std::cos(trig::radians(15)));
    const auto along = static_cast<float>(kG * std::sin(trig::radians(15)));
    for (const float hertz : {60.0f, 120.0f}) {
        for (const Vec3 gravity : {Vec3{0, -down, along}, Vec3{0, -down, -along}, Vec3{along, -down, 0}}) {
            Road road(PlainCar{}, {.hertz = hertz});
            EXPECT_TRUE(road.world.set_gravity(gravity));
            road.run(3, {.handbrake = 1});
            const DVec3 parked = road.position();
            road.run(10, {.handbrake = 1});
            EXPECT_LT(distance(road.position(), parked), 1e-3);
            if (gravity.x != 0) continue;
            // The hold is the brake's: let go, it rolls as a free body with four wheels' inertia would.
            road.run(2, {.gear = 0});
            EXPECT_NEAR(road.vehicle.speed(), 2 * gravity.z * 1400 / (1400 + 4 / (0.32 * 0.32)), 0.1);
        }
    }
}

TEST(VehicleClosedForms, SixtyAndAHundredAndTwentyHertzAgree) {
    const auto figures = [](float hertz) {
        const auto crests = bounce_crests({.damping_ratio = 0.1f}, hertz);
        return std::array{seconds_to_100(hertz), stopping_distance(PlainCar{}.def(), {.hertz = hertz, .speed = 28}),
                          cornering_limit({.hertz = hertz, .speed = 18}), crests.at(1)[0], crests.at(0)[1]};
    };
    const auto coarse = figures(60);
    const auto fine = figures(120);
    for (std::size_t index = 0; index < fine.size(); ++index)
        EXPECT_NEAR(coarse[index], fine[index], 0.05 * fine[index]) << index;
}

}  // namespace
}  // namespace tests
