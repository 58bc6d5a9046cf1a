#include "physcore/vehicle/vehicle_def.h"

#include "physcore/dynamics/checks.h"
#include "physcore/math/mat3.h"

#include <algorithm>

namespace physcore {
namespace {

using dynamics::all_of;
using dynamics::check_range;

/// Products of three such values stay finite in float.
constexpr double kHugeParameter = 1e12;
constexpr double kTinyParameter = 1e-15;

constexpr std::size_t kMostCurvePoints = 256;
constexpr std::size_t kMostGears = 64;

/// Radians.
constexpr double kMostSteer = 1.25;
constexpr double kMostSlipAngle = 1.571;

Result<> check_curve(const std::string& name, std::span<const CurvePoint> curve, double most_x, double most_y) {
    if (curve.empty() || curve.size() > kMostCurvePoints) return fail(name + " needs from 1 to 256 points");
    for (std::size_t index = 0; index < curve.size(); ++index) {
        Result<> valid = all_of({check_range("an x of " + name, curve[index].x, 0, most_x),
                                 check_range("a y of " + name, curve[index].y, 0, most_y)});
        if (!valid) return valid;
        if (index > 0 && curve[index].x <= curve[index - 1].x) return fail("the points of " + name + " must rise in x");
    }
    return {};
}

Result<> check_slip_curve(const std::string& name, std::span<const CurvePoint> curve, double most_slip) {
    if (curve.size() < 2 || curve[0] != CurvePoint{}) return fail(name + " must start at (0, 0) and go on from there");
    return check_curve(name, curve, most_slip, 1);
}

Result<> check_wheel(const WheelDef& wheel) {
    return all_of({dynamics::check_length("the centre", wheel.center, 1e6),
                   check_range("the radius", wheel.radius, 1e-4, 1e4), check_range("the width", wheel.width, 1e-5, 1e4),
                   check_range("the inertia", wheel.inertia, kTinyParameter, kHugeParameter),
                   check_range("the bump", wheel.bump, 0, 1e4), check_range("the droop", wheel.droop, 0, 1e4),
                   check_range("the sprung mass", wheel.sprung_mass, 0, kHugeParameter),
                   check_range("the stiffness", wheel.stiffness, 0, kHugeParameter),
                   check_range("the damping", wheel.damping, 0, kHugeParameter),
                   check_range("the steering angle", wheel.steer, -kMostSteer, kMostSteer),
                   check_range("the toe", wheel.toe, -kMostSteer, kMostSteer),
                   check_range("the drive share", wheel.drive_share, 0, 1e6),
                   check_range("the brake torque", wheel.brake_torque, 0, kHugeParameter),
                   check_range("the handbrake torque", wheel.handbrake_torque, 0, kHugeParameter),
                   check_range("the friction", wheel.friction, 0, 100),
                   check_range("the cornering factor", wheel.cornering, 0.01, 100)});
}

Result<> check_running_gear(const VehicleDef& def) {
    if (def.wheels.empty() || def.wheels.size() > kMaxWheels) return fail("a vehicle needs from 1 to 64 wheels");
    for (std::size_t index = 0; index < def.wheels.size(); ++index) {
        if (const Result<> valid = check_wheel(def.wheels[index]); !valid)
            return fail("wheel " + std::to_string(index) + ": " + valid.error().message);
    }
    std::vector<bool> barred(def.wheels.size());
    for (const AntiRollBar& bar : def.anti_roll_bars) {
        for (const std::uint32_t wheel : {bar.wheel_a, bar.wheel_b}) {
            if (wheel >= barred.size() || barred[wheel])
                return fail("an anti-roll bar must join two wheels that exist and have no other bar");
            barred[wheel] = true;
        }
        if (Result<> valid = check_range("a bar's stiffness", bar.stiffness, 0, kHugeParameter); !valid) return valid;
    }
    return all_of({check_slip_curve("the longitudinal slip curve", def.tire.longitudinal, 100),
                   check_slip_curve("the lateral slip curve", def.tire.lateral, kMostSlipAngle),
                   check_range("the tyres' least speed", def.tire.min_speed, 1e-3, 1e3),
                   check_range("the rolling resistance", def.tire.rolling_resistance, 0, 1)});
}

Result<> check_drivetrain(const EngineDef& engine, const GearboxDef& box) {
    if (box.ratios.empty() || box.ratios.size() > kMostGears) return fail("a gearbox needs from 1 to 64 ratios");
    for (std::size_t gear = 0; gear < box.ratios.size(); ++gear) {
        if (Result<> valid = check_range("a gear's ratio", box.ratios[gear], 1e-4, 1e4); !valid) return valid;
        if (gear > 0 && box.ratios[gear] >= box.ratios[gear - 1]) return fail("the gears' ratios must fall");
    }
    if (engine.idle_speed >= engine.max_speed) return fail("the engine must idle below its most speed");
    if (box.shift_up_speed > engine.max_speed) return fail("the gearbox must shift up within the engine's most speed");
    if (box.shift_down_speed >= box.shift_up_speed) return fail("the gearbox must shift down below where it shifts up");
    return all_of({check_curve("the torque curve", engine.torque, 1e7, kHugeParameter),
                   check_range("the idle speed", engine.idle_speed, 0, 1e6),
                   check_range("the engine's most speed", engine.max_speed, 0, 1e6),
                   check_range("the engine's inertia", engine.inertia, kTinyParameter, kHugeParameter),
                   check_range("the engine's drag", engine.drag_torque, 0, kHugeParameter),
                   check_range("the reverse ratio", box.reverse_ratio, 1e-4, 1e4),
                   check_range("the final drive", box.final_drive, 1e-4, 1e4),
                   check_range("the clutch strength", box.clutch_strength, 0, kHugeParameter),
                   check_range("the speed to shift up", box.shift_up_speed, 0, 1e6),
                   check_range("the speed to shift down", box.shift_down_speed, 0, 1e6),
                   check_range("the time to shift", box.shift_seconds, 0, 100)});
}

/// The loads of equal springs under a rigid body: the most even shares that balance about the centre of mass.
/// `places` are (1, ahead, to the left) from it. A wheel that would have to pull is let go, and the rest solved again.
std::vector<double> balanced_shares(std::vector<DVec3> places) {
    std::vector<double> shares(places.size());
    while (true) {
        DMat3 moments;
        for (const DVec3 place : places) moments = moments + outer(place, place);
        // Wheels in one line cannot balance a moment about it.
        const double slack = 1e-6 * (moments.y.y + moments.z.z) + 1e-18;
        const DVec3 weights = inverse(moments + DMat3::diagonal({0, slack, slack})).x;
        for (std::size_t index = 0; index < places.size(); ++index) shares[index] = dot(weights, places[index]);
        const auto least = std::ranges::min_element(shares);
        if (*least >= 0) return shares;
        places[least - shares.begin()] = {};
    }
}

}  // namespace

float curve_at(std::span<const CurvePoint> curve, float x) {
    if (curve.empty()) return 0;
    if (x <= curve[0].x) return curve[0].y;
    for (std::size_t index = 1; index < curve.size(); ++index) {
        const CurvePoint from = curve[index - 1];
        const CurvePoint to = curve[index];
        if (x < to.x) return from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x);
    }
    return curve.back().y;
}

Result<> check_vehicle(const VehicleDef& def) {
    const auto is_near = [](float value, float wanted) { return std::abs(value - wanted) < 1e-3f; };
    if (!is_near(length(def.forward), 1) || !is_near(length(def.up), 1) || !is_near(dot(def.forward, def.up), 0))
        return fail("forward and up must have unit length and be at right angles");
    if (def.cast != WheelCast::kRay && def.cast != WheelCast::kSweep) return fail("the cast is of no known kind");
    return all_of({check_running_gear(def), check_drivetrain(def.engine, def.gearbox),
                   check_range("the Ackermann share", def.ackermann, 0, 1),
                   check_range("the force height", def.force_height, 0, 1),
                   check_range("the drag area", def.drag_area, 0, 1e9),
                   check_range("the most lean", def.max_lean, 0, kMostSteer)});
}

void tune_springs(VehicleDef& def, float mass, Vec3 center_of_mass, float hertz, float damping_ratio) {
    if (def.wheels.empty()) return;
    std::vector<DVec3> places;
    places.reserve(def.wheels.size());
    for (const WheelDef& wheel : def.wheels) {
        const Vec3 offset = wheel.center - center_of_mass;
        places.push_back({1, dot(offset, def.forward), dot(offset, cross(def.up, def.forward))});
    }
    const std::vector<double> shares = balanced_shares(std::move(places));
    double total = 0;
    for (const double share : shares) total += share;

    const double even = 1 / static_cast<double>(shares.size());
    const double rate = 2 * trig::kPi * hertz;
    for (std::size_t index = 0; index < shares.size(); ++index) {
        const double share = total > 0 ? shares[index] / total : even;
        // A wheel that bears nothing at rest still needs a spring.
        const double tuned_for = mass * std::max(share, 0.1 * even);
        def.wheels[index].sprung_mass = static_cast<float>(mass * share);
        def.wheels[index].stiffness = static_cast<float>(tuned_for * rate * rate);
        def.wheels[index].damping = static_cast<float>(2 * damping_ratio * tuned_for * rate);
    }
}

}  // namespace physcore
