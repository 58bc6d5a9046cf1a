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

}  // namespace

void plan_steering(VehicleData& vehicle) {
    const VehicleDef& def = vehicle.def;
    Aabb across;
    for (const WheelDef& wheel : def.wheels) across.add(Vec3{dot(wheel.center, vehicle.left)});
    const float pivot = pivot_line(def);
    for (std::size_t index = 0; index < def.wheels.size(); ++index) {
        vehicle.wheels[index].ahead = dot(def.wheels[index].center, def.forward) - pivot;
        vehicle.wheels[index].left = dot(def.wheels[index].center, vehicle.left) - across.center().x;
        vehicle.wheels[index].local_axle = {};
    }
}

void steer(VehicleData& vehicle, float input) {
    const VehicleDef& def = vehicle.def;
    for (std::size_t index = 0; index < def.wheels.size(); ++index) {
        const WheelDef& wheel = def.wheels[index];
        WheelData& data = vehicle.wheels[index];
        if (wheel.steer == 0 && data.local_axle != Vec3{}) continue;

        // A wheel in the middle would turn about a centre `ahead / tan(angle)` to the left. This one is nearer by
        // `left`.
        double angle = wheel.steer * input;
        if (angle != 0 && data.ahead != 0) {
            const double sine = trig::sin(angle);
            const double cosine = std::sqrt(1 - sine * sine) - def.ackermann * sine * data.left / data.ahead;
            angle = trig::atan2(sine, std::max(cosine, 0.1 * std::abs(sine)));
        }
        angle += wheel.toe;
        const auto half_sine = static_cast<float>(trig::sin(angle / 2));
        const Vec3 turn = def.up * half_sine;
        data.steering = {turn.x, turn.y, turn.z, std::sqrt(std::max(0.0f, 1 - half_sine * half_sine))};
        data.local_axle = rotate(data.steering, vehicle.left);
        vehicle.states[index].steer = static_cast<float>(angle);
    }
}

}  // namespace physcore::vehicle
