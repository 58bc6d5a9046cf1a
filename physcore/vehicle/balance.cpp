// Stands in for a rider. It rolls the chassis about its heading until the wheels line up with gravity and the
// acceleration of the turn, so that a steady turn takes next to no torque.

#include "physcore/vehicle/vehicle_data.h"

namespace physcore::vehicle {
namespace {

// 1/s. The first two make a critically damped pair.
constexpr float kLeanRate = 5;
constexpr float kRollEasing = 20;
constexpr float kCorneringEasing = 10;

/// rad/s.
constexpr float kMostRollRate = 1.5f;

/// This far past its most lean it has crashed, and is left to lie. Radians.
constexpr float kFallen = 0.4f;

}  // namespace

std::optional<RollHold> balance(VehicleData& vehicle, const dynamics::WorldState& world) {
    const VehicleDef& def = vehicle.def;
    if (!def.balance) return {};
    const dynamics::RigidBody& chassis = world.bodies[vehicle.chassis.index];
    const Quat rotation = to_float(chassis.pose.rotation);
    const Vec3 gravity = world.def.gravity * chassis.def.gravity_scale;
    const Vec3 sky = normalize(-gravity);
    const Vec3 left = cross(sky, rotate(rotation, def.forward));
    const Vec3 heading = normalize(cross(left, sky));
    const Vec3 up = rotate(rotation, def.up);
    const auto lean = static_cast<float>(trig::atan2(dot(up, normalize(left)), dot(up, sky)));

    // Standing on end it has no heading.
    if (!vehicle.input.balance || length_squared(left) < 0.1f || std::abs(lean) > def.max_lean + kFallen) {
        vehicle.roll_rate = dot(chassis.angular_velocity, heading);
        return {};
    }
    const auto ease = [&](float& value, float wanted, float rate) {
        value += (wanted - value) * rate * world.times.tick / (1 + rate * world.times.tick);
    };
    ease(vehicle.cornering, vehicle.speed * dot(chassis.angular_velocity, sky), kCorneringEasing);
    const float wanted =
        std::clamp(static_cast<float>(trig::atan2(vehicle.cornering, length(gravity))), -def.max_lean, def.max_lean);
    // A positive roll about the heading leans it to the right.
    ease(vehicle.roll_rate, std::clamp(kLeanRate * (lean - wanted), -kMostRollRate, kMostRollRate), kRollEasing);
    return RollHold{heading, vehicle.roll_rate};
}

}  // namespace physcore::vehicle
