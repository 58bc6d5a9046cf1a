#pragma once

#include "physcore/vehicle/vehicle.h"

namespace tests {

/// A box on four wheels that faces +Z. Its origin is on the ground, under the centre of mass.
struct PlainCar {
    float mass = 1400;
    float to_front = 1.2f;
    float to_rear = 1.4f;
    float track = 1.6f;
    float center_height = 0.5f;
    float ride_hertz = 1.5f;
    float damping_ratio = 0.5f;

    [[nodiscard]] physcore::BodyDef chassis() const {
        using namespace physcore;
        const Shape box = *make_shape(Box{{0.55f, 0.3f, 2}});
        return {.shape = *make_shape({CompoundChild{box, {{0, 0.65f, 0}}}}),
                .mass = MassProperties{mass, {0, center_height, 0}, Mat3::diagonal(Vec3{1.4f, 1.6f, 0.35f} * mass)}};
    }

    /// Front left, front right, rear left, rear right; all driven. With no losses, so that closed forms apply.
    [[nodiscard]] physcore::VehicleDef def() const {
        physcore::VehicleDef def{.drag_area = 0, .blockers = false};
        def.tire.rolling_resistance = 0;
        def.engine.drag_torque = 0;
        for (const bool front : {true, false}) {
            for (const float side : {0.5f, -0.5f}) {
                def.wheels.push_back({.center = {side * track, 0.32f, front ? to_front : -to_rear},
                                      .bump = 0.15f,
                                      .droop = 0.11f,
                                      .steer = front ? 0.55f : 0,
                                      .drive_share = 1,
                                      .brake_torque = 3000,
                                      .handbrake_torque = front ? 0 : 3000.0f,
                                      .cornering = front ? 1 : 1.5f});
            }
        }
        tune_springs(def, mass, {0, center_height, 0}, ride_hertz, damping_ratio);
        return def;
    }
};

}  // namespace tests
