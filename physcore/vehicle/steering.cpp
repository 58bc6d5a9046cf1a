#include "physcore/vehicle/vehicle_data.h"

#include <utility>

namespace physcore::vehicle {
namespace {

/// How far forward the line lies on which the centre of a turn falls: through the wheels that do not steer, or where a
/// line through all wheels' angles crosses zero.
float pivot_line(const VehicleDef& def) {
    float fixed_count = 0;
    float fixed_sum = 0;
    float mean_place = 0;
    float mean_steer = 0;
    const auto count = static_cast<float>(def.wheels.size());
    for (const WheelDef& wheel : def.wheels) {
        const float place = dot(wheel.center, def.forward);
        mean_place += place / count;
        mean_steer += wheel.steer / count;
        if (wheel.steer != 0) continue;
        ++fixed_count;
        fixed_sum += place;
    }
    if (fixed_count > 0) return fixed_sum / fixed_count;
    float spread = 0;
    float rise = 0;
    for (const WheelDef& wheel : def.wheels) {
        const float place = dot(wheel.center, def.forward) - mean_place;
        spread += place * place;
        rise += place * (wheel.steer - mean_steer);
    }
    // Wheels that all turn alike move it crabwise, about no centre.
    return std::abs(rise) > 1e-6f * std::sqrt(spread) ? mean_place - mean_steer * spread / rise : -1e9f;
}

/// How far to the left of the vehicle's middle a wheel stands.
float offset_left(const VehicleDef& def, const WheelDef& wheel) {
    Aabb across;
    for (const WheelDef& other : def.wheels)
        across.add(Vec3{dot(other.center - wheel.center, cross(def.up, def.forward))});
    return -across.center().x;
}

/// The Ackermann share of `left / ahead`, both from where the vehicle's middle crosses the pivot line.
float ackermann_skew(const VehicleDef& def, const WheelDef& wheel) {
    const float ahead = dot(wheel.center, def.forward) - pivot_line(def);
    return ahead != 0 ? def.ackermann * offset_left(def, wheel) / ahead : 0;
}

/// How far a wheel is turned to the left, without its toe.
struct Heading {
    double angle = 0;
    double sine = 0;
    double cosine = 1;
};

/// A wheel in the middle would turn about a centre `ahead / tan(angle)` to the left. This one is nearer by `left`.
Heading steered_heading(double angle, double sine, float skew) {
    const double cosine = std::sqrt(1 - sine * sine);
    if (angle == 0 || skew == 0) return {angle, sine, cosine};
    const double ahead = std::max(cosine - skew * sine, 0.1 * std::abs(sine));
    const double scale = 1 / std::sqrt(sine * sine + ahead * ahead);
    return {trig::atan2(sine, ahead), sine * scale, ahead * scale};
}

}  // namespace

void plan_steering(VehicleData& vehicle) {
    for (std::size_t index = 0; index < vehicle.wheels.size(); ++index)
        vehicle.wheels[index].ackermann_skew = ackermann_skew(vehicle.def, vehicle.def.wheels[index]);
}

void steer(VehicleData& vehicle, float input) {
    const VehicleDef& def = vehicle.def;
    // The wheels of an axle share these.
    double angle = 0;
    double sine = 0;
    for (std::size_t index = 0; index < def.wheels.size(); ++index) {
        const WheelDef& wheel = def.wheels[index];
        WheelData& data = vehicle.wheels[index];
        if (wheel.steer == 0 && data.local_axle != Vec3{}) continue;
        if (const double own = wheel.steer * input; std::exchange(angle, own) != own) sine = trig::sin(angle);
        const Heading heading = steered_heading(angle, sine, data.ackermann_skew);
        const double half_cosine = std::sqrt((1 + heading.cosine) / 2);
        const Vec3 turn = def.up * static_cast<float>(heading.sine / (2 * half_cosine));
        data.steering = {turn.x, turn.y, turn.z, static_cast<float>(half_cosine)};
        if (wheel.toe != 0) data.steering = data.steering * axis_angle(def.up, wheel.toe);
        data.local_axle = rotate(data.steering, vehicle.left);
        vehicle.states[index].steer = static_cast<float>(heading.angle + wheel.toe);
    }
}

}  // namespace physcore::vehicle

float physcore::steering_angle(const VehicleDef& def, const WheelDef& wheel, float input) {
    const double angle = wheel.steer * input;
    return static_cast<float>(
        vehicle::steered_heading(angle, trig::sin(angle), vehicle::ackermann_skew(def, wheel)).angle + wheel.toe);
}
