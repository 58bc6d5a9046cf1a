#pragma once

#include "physcore/math/vec3.h"
#include "physcore/result.h"

#include <cstdint>
#include <span>
#include <vector>

// What a wheeled vehicle is, beside its chassis. Metres, kilograms, seconds, radians; places and directions are in the
// frame of the chassis' shape. The defaults are those of a family car.

namespace physcore {

struct CurvePoint {
    float x = 0;
    float y = 0;

    friend bool operator==(const CurvePoint&, const CurvePoint&) = default;
};

/// Straight between its points, which rise in `x`, and level beyond them.
[[nodiscard]] float curve_at(std::span<const CurvePoint> curve, float x);

struct WheelDef {
    /// At ride height, where the spring bears `sprung_mass`.
    Vec3 center;
    float radius = 0.32f;
    float width = 0.2f;

    /// About the axle. kg m^2.
    float inertia = 1;

    /// How far the wheel can rise from ride height, to its hard point, and how far it can drop.
    float bump = 0.12f;
    float droop = 0.12f;

    /// kg, N/m and N s/m. `tune_springs` sets all three.
    float sprung_mass = 350;
    float stiffness = 31'000;
    float damping = 3'000;

    /// Its angle to the left at full left lock, before Ackermann's correction; and with the steering straight.
    float steer = 0;
    float toe = 0;

    /// Of the gearbox's torque. The wheels' shares are scaled to sum to 1.
    float drive_share = 0;

    /// N m.
    float brake_torque = 1'500;
    float handbrake_torque = 0;

    /// Times the surface's friction, it gives the grip `f`.
    float friction = 1;

    /// Multiplies the slip angle. More at the rear than in front makes a vehicle understeer.
    float cornering = 1;
};

/// Pushes each of two wheels by `stiffness` times the difference in their travel.
struct AntiRollBar {
    std::uint32_t wheel_a = 0;
    std::uint32_t wheel_b = 1;

    /// N/m.
    float stiffness = 0;
};

struct TireDef {
    /// The share of the grip, from 0 to 1, by slip ratio and by slip angle. Each starts at (0, 0).
    std::vector<CurvePoint> longitudinal{{0, 0}, {0.05f, 0.75f}, {0.1f, 1}, {0.2f, 1}, {1, 0.85f}};
    std::vector<CurvePoint> lateral{{0, 0}, {0.07f, 0.75f}, {0.14f, 1}, {0.3f, 1}, {1, 0.9f}};

    /// Slip is measured against at least this speed. Below half of it a tyre sticks outright. m/s.
    float min_speed = 1;

    /// As a share of the load.
    float rolling_resistance = 0.012f;
};

/// Speeds are in rad/s.
struct EngineDef {
    /// N m at full throttle, by speed.
    std::vector<CurvePoint> torque{{100, 130}, {400, 190}, {600, 170}, {680, 140}};

    /// The clutch slips sooner than let it fall below the first; a limiter holds it to the second.
    float idle_speed = 100;
    float max_speed = 680;

    /// kg m^2.
    float inertia = 0.2f;

    /// What slows it at `max_speed` with no throttle. N m.
    float drag_torque = 20;
};

struct GearboxDef {
    /// Turns of the engine for one of the wheels, once multiplied by `final_drive`. All are positive, and these fall.
    std::vector<float> ratios{3.3f, 2.2f, 1.55f, 1.15f, 0.9f};
    float reverse_ratio = 3.3f;
    float final_drive = 3.8f;

    /// N m for each rad/s of slip.
    float clutch_strength = 15;

    /// The engine speeds at which it changes gear, and how long the clutch is open for that.
    float shift_up_speed = 625;
    float shift_down_speed = 310;
    float shift_seconds = 0.25f;
};

enum class WheelCast : std::uint8_t {
    /// The cheaper. A wheel drops into any slot, and meets a kerb only when its centre is over it.
    kRay,
    /// Of the wheel's own cylinder.
    kSweep,
};

inline constexpr std::size_t kMaxWheels = 64;

struct VehicleDef {
    /// Of unit length, at right angles. The wheels travel along `up`.
    Vec3 forward{0, 0, 1};
    Vec3 up{0, 1, 0};

    /// From 1 to `kMaxWheels`.
    std::vector<WheelDef> wheels;
    std::vector<AntiRollBar> anti_roll_bars;

    TireDef tire;
    EngineDef engine;
    GearboxDef gearbox;
    WheelCast cast = WheelCast::kSweep;

    /// 0 keeps steered wheels parallel; 1 aims them all at one centre.
    float ackermann = 1;

    /// Where tyre forces act: from 0 at the ground to 1 at the hard point, which gives less roll.
    float force_height = 0;

    /// The drag coefficient times the frontal area, in air of 1.2 kg/m3. m2.
    float drag_area = 0.7f;

    /// The first eases a brake, but not the handbrake, to keep a tyre at its best slip. The second brakes a driven
    /// wheel that spins beyond it.
    bool anti_lock = true;
    bool traction_control = true;

    /// For a two-wheeler: holds it up, and leans it into turns by up to `max_lean`.
    bool balance = false;
    float max_lean = 0.87f;

    /// Gives each wheel a kinematic body, so that other things cannot pass through it.
    bool blockers = true;
};

/// Fails, naming the field, when a value makes no sense.
[[nodiscard]] Result<> check_vehicle(const VehicleDef& def);

/// How far one of the vehicle's wheels points to the left, for a steering input from -1 to 1.
[[nodiscard]] float steering_angle(const VehicleDef& def, const WheelDef& wheel, float input);

/// Shares a mass out among the wheels, so that it stands level at ride height, and gives each the spring and damper
/// that bounce its share at `hertz`. A `damping_ratio` of 1 is critical.
void tune_springs(VehicleDef& def, float mass, Vec3 center_of_mass, float hertz, float damping_ratio);

}  // namespace physcore
