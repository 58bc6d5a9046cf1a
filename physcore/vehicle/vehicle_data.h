#pragma once

#include "physcore/dynamics/world_state.h"
#include "physcore/vehicle/drivetrain.h"
#include "physcore/vehicle/tire.h"
#include "physcore/vehicle/vehicle.h"
#include "physcore/vehicle/wheel_shape.h"

#include <vector>

namespace physcore::vehicle {

/// Where a wheel's cast met the ground.
struct GroundHit {
    std::uint32_t body = dynamics::kNone;
    ShapePart part;

    /// Along the cast.
    float distance = 0;

    /// In the world. `point` is from the chassis' centre of mass.
    Vec3 point;
    Vec3 normal;
    float friction = 0;

    /// The travel at which the wheel touches. It may lie beyond either end of the range.
    float travel = 0;

    explicit operator bool() const { return body != dynamics::kNone; }
};

/// One direction in which the ground pushes the chassis.
struct ForceRow {
    Vec3 direction;
    Vec3 moment;

    /// The chassis' change in velocity and spin for a unit of impulse.
    Vec3 linear_yield;
    Vec3 angular_yield;

    /// The change in the speed over the ground for a unit of impulse, and the ground's part in that.
    float yield = 0;
    float ground_yield = 0;

    /// Added to the chassis' speed along the row, it gives that over the ground.
    float offset = 0;

    /// Kept, to start the next tick from.
    float impulse = 0;
};

struct WheelData {
    /// The wheel at the other end of its anti-roll bar, or itself.
    std::uint32_t mate = 0;
    float bar_stiffness = 0;

    /// How much more it turns to the left than a wheel in the middle would. See steering.cpp.
    float ackermann_skew = 0;

    /// The cylinder that is swept, about X.
    Shape shape;

    /// In the chassis' frame: the steering's turn, and the axle, which points left.
    Quat steering;
    Vec3 local_axle;

    // Of this tick. Points are from the chassis' centre of mass, along the world's axes.
    Vec3 center;
    Vec3 axle;
    GroundHit hit;
    ForceRow normal;
    ForceRow forward;
    ForceRow sideways;

    /// The compression for each metre that the chassis nears the ground.
    float lever = 1;
    float start_closing_speed = 0;
    float reference_speed = 0;
    float ground_speed = 0;
    bool sticks = false;

    /// The most that each brake can do in this tick. N m s.
    float brake_impulse = 0;
    float handbrake_impulse = 0;

    // As last solved.
    float end_travel = 0;
    float middle_travel = 0;
    float end_spin = 0;

    /// The change in `end_spin` for a unit of angular impulse.
    float spin_yield = 0;
};

/// Everything behind a `Vehicle`.
struct VehicleData {
    /// With unit axes, and drive shares that sum to 1 unless all are 0.
    VehicleDef def;
    BodyId chassis;
    Vec3 left;

    /// Turns X, Y and Z to the left, up and forward.
    Quat facing;

    SlipCurve longitudinal;
    SlipCurve lateral;
    Drivetrain drivetrain;
    std::vector<WheelData> wheels;
    std::vector<WheelState> states;

    VehicleInput input;
    float speed = 0;

    /// The rate at which the balance controller rolls it, and the sideways acceleration that it leans into.
    float roll_rate = 0;
    float cornering = 0;

    /// The chassis' velocities at the end of the tick, as solved.
    Vec3 end_velocity;
    Vec3 end_spin;
};

/// Finds each wheel's `ackermann_skew`.
void plan_steering(VehicleData& vehicle);

/// Turns the wheels to an input from -1 to 1.
void steer(VehicleData& vehicle, float input);

/// Places the wheels in the world, and finds the ground under each.
void cast_wheels(VehicleData& vehicle, const dynamics::WorldState& world);

/// Solves springs, tyres, brakes and clutch together, and adds the forces to the chassis and to what it stands on.
void apply_forces(VehicleData& vehicle, dynamics::WorldState& world, const Pedals& pedals);

/// A rate of roll that the chassis is held to through a tick.
struct RollHold {
    /// In the world.
    Vec3 axis;
    float rate = 0;
};

/// Absent when it has no controller, or has fallen.
[[nodiscard]] std::optional<RollHold> balance(VehicleData& vehicle, const dynamics::WorldState& world);

[[nodiscard]] Result<> add_blockers(VehicleData& vehicle, World& world);

/// Sends them to where the wheels will be after the tick.
[[nodiscard]] Result<> move_blockers(const VehicleData& vehicle, World& world);

}  // namespace physcore::vehicle
