#pragma once

#include "tests/physcore/vehicle/test_car.h"

#include <gtest/gtest.h>

namespace tests {

inline constexpr double kG = 9.81;

struct RoadDef {
    float hertz = 60;
    float friction = 1;
    float speed = 0;
    bool sleep = false;
};

/// One vehicle on a level slab.
struct Road {
    Road(const physcore::BodyDef& chassis, const physcore::VehicleDef& def, const RoadDef& road = {})
        : world(physcore::World::create({.hertz = road.hertz, .sleep = road.sleep}).value()),
          ground(add_box({400, 1, 12'000}, {0, -0.5, 5'000}, physcore::Motion::kStatic, road.friction)),
          vehicle(physcore::Vehicle::create(world, world.add_body(rolling(chassis, road.speed)).value(), def).value()),
          dt(1.0 / road.hertz) {}

    explicit Road(const PlainCar& car = {}, const RoadDef& road = {}) : Road(car.chassis(), car.def(), road) {}

    physcore::BodyId add_box(physcore::Vec3 size, physcore::DVec3 center, physcore::Motion motion, float friction = 1) {
        return world
            .add_body({.shape = *make_shape(physcore::Box{size / 2.0f}),
                       .motion = motion,
                       .pose = {center},
                       .material = {friction, 0}})
            .value();
    }

    void step(const physcore::VehicleInput& input) {
        before = state();
        EXPECT_TRUE(vehicle.drive(world, input));
        EXPECT_TRUE(world.step());
        time += dt;
    }

    void run(double seconds, const physcore::VehicleInput& input = {}) {
        for (const double end = time + seconds - dt / 2; time < end;) step(input);
    }

    [[nodiscard]] physcore::BodyState state() const { return *world.state(vehicle.chassis()); }
    [[nodiscard]] physcore::DVec3 position() const { return state().center_of_mass; }
    [[nodiscard]] physcore::DVec3 axis(physcore::DVec3 local) const { return rotate(state().pose.rotation, local); }
    [[nodiscard]] const physcore::WheelState& wheel(std::size_t index) const { return vehicle.wheels()[index]; }

    /// Over the last tick.
    [[nodiscard]] physcore::DVec3 acceleration() const {
        return to_double(state().linear_velocity - before.linear_velocity) / dt;
    }

    static physcore::BodyDef rolling(physcore::BodyDef chassis, float speed) {
        chassis.linear_velocity.z = speed;
        return chassis;
    }

    physcore::World world;
    physcore::BodyId ground;
    physcore::Vehicle vehicle;
    physcore::BodyState before;
    double dt;
    double time = 0;
};

}  // namespace tests
