#pragma once

#include "physcore/vehicle/vehicle_def.h"
#include "physcore/world.h"

#include <memory>
#include <optional>
#include <span>

namespace physcore {

struct VehicleInput {
    /// From -1 to 1. Against the way it is rolling this brakes; once it has stopped, the gearbox changes direction.
    float throttle = 0;

    /// From -1, full right, to 1, full left.
    float steer = 0;

    /// From 0 to 1.
    float brake = 0;
    float handbrake = 0;

    /// Holds a gear: -1 is reverse and 0 neutral. The throttle's sign is then ignored.
    std::optional<int> gear;

    /// False lets a balanced vehicle fall over, as when its rider is thrown.
    bool balance = true;

    friend bool operator==(const VehicleInput&, const VehicleInput&) = default;
};

/// A wheel at the end of the tick.
struct WheelState {
    /// Up from ride height.
    float travel = 0;

    /// To the left; and rolled forward, from -pi to pi.
    float steer = 0;
    float angle = 0;

    /// rad/s.
    float spin = 0;

    /// What it stands on. In the air this names nothing, and the contact's values are zero.
    BodyId ground;
    ShapePart part;

    /// In the world, as the tick began.
    DVec3 position;
    Vec3 normal;

    /// The forces on the chassis: along the normal, forward, and to the left. N.
    float load = 0;
    float longitudinal_force = 0;
    float lateral_force = 0;

    /// The slip ratio, and the tangent of the slip angle, which is positive when it slides to the left.
    float longitudinal_slip = 0;
    float lateral_slip = 0;

    /// The travel is used up, and the bump stop bears load.
    bool bottomed = false;

    /// Names nothing unless `VehicleDef::blockers` is set.
    BodyId blocker;
};

namespace vehicle {
struct VehicleData;
}

/// Puts wheels, an engine and brakes on a dynamic body. Call `drive` before each `World::step`.
class Vehicle {
public:
    /// Its wheels and gearbox start at the speed of the chassis.
    [[nodiscard]] static Result<Vehicle> create(World& world, BodyId chassis, VehicleDef def);

    /// A vehicle that was moved from can only be assigned to or destroyed.
    Vehicle(Vehicle&&) noexcept;
    Vehicle& operator=(Vehicle&&) noexcept;
    ~Vehicle();

    /// Works out the forces of the next tick. Add any forces of your own to the chassis first.
    /// Fails when an input is out of range, or the chassis is gone or no longer dynamic.
    Result<> drive(World& world, const VehicleInput& input);

    /// After you change the chassis' velocity by hand: sets the wheels rolling, and the gearbox, to match.
    Result<> match_speed(const World& world);

    /// Takes the blockers out of the world. The chassis is yours to remove.
    Result<> remove_blockers(World& world);

    [[nodiscard]] BodyId chassis() const;
    [[nodiscard]] const VehicleDef& definition() const;
    [[nodiscard]] std::span<const WheelState> wheels() const;

    /// In the chassis' frame: where a wheel's centre is, and how it has turned from standing straight.
    [[nodiscard]] Transform wheel_pose(std::size_t wheel) const;

    /// Forward, over the ground. m/s.
    [[nodiscard]] float speed() const;

    /// rad/s.
    [[nodiscard]] float engine_speed() const;

    /// From 1; -1 is reverse and 0 neutral.
    [[nodiscard]] int gear() const;

private:
    explicit Vehicle(std::unique_ptr<vehicle::VehicleData> data);

    std::unique_ptr<vehicle::VehicleData> data_;
};

}  // namespace physcore
