#include "physcore/vehicle/vehicle_data.h"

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

/// A wheel in the middle would turn about a centre `ahead / tan(angle)` to the left. This one is nearer by `left`.
double steered_angle(const WheelDef& wheel, float skew, float input) {
    const double angle = wheel.steer * input;
    if (angle == 0 || skew == 0) return angle + wheel.toe;
    const double sine = trig::sin(angle);
    return trig::atan2(sine, std::max(std::sqrt(1 - sine * sine) - skew * sine, 0.1 * std::abs(sine))) + wheel.toe;
}

}  // namespace

void plan_steering(VehicleData& vehicle) {
    for (std::size_t index = 0; index < vehicle.wheels.size(); ++index)
        vehicle.wheels[index].ackermann_skew = ackermann_skew(vehicle.def, vehicle.def.wheels[index]);
}

void steer(VehicleData& vehicle, float input) {
    const VehicleDef& def = vehicle.def;
    for (std::size_t index = 0; index < def.wheels.size(); ++index) {
        WheelData& data = vehicle.wheels[index];
        if (def.wheels[index].steer == 0 && data.local_axle != Vec3{}) continue;
        const double angle = steered_angle(def.wheels[index], data.ackermann_skew, input);
        const auto half_sine = static_cast<float>(trig::sin(angle / 2));
        const Vec3 turn = def.up * half_sine;
        data.steering = {turn.x, turn.y, turn.z, std::sqrt(std::max(0.0f, 1 - half_sine * half_sine))};
        data.local_axle = rotate(data.steering, vehicle.left);
        vehicle.states[index].steer = static_cast<float>(angle);
    }
}

}  // namespace physcore::vehicle

float physcore::steering_angle(const VehicleDef& def, const WheelDef& wheel, float input) {
    return static_cast<float>(vehicle::steered_angle(wheel, vehicle::ackermann_skew(def, wheel), input));
}
