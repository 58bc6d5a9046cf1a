#include "physcore/dynamics/checks.h"

#include "physcore/dynamics/tolerances.h"

#include <array>
#include <cstdio>
#include <limits>
#include <string>

namespace physcore::dynamics {
namespace {

/// Large enough for any real force or stiffness, and small enough that products of two stay finite.
constexpr double kHuge = 1e24;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Pi, once rounded up to a float.
constexpr double kHalfTurn = static_cast<float>(trig::kPi);

std::string number(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%g", value);
    return text.data();
}

Result<> check_rotation(std::string_view name, DQuat rotation) {
    if (std::abs(dot(rotation, rotation) - 1) <= 0.02) return {};
    return fail(std::string(name) + " must be a quaternion of unit length, but has the length " +
                number(std::sqrt(dot(rotation, rotation))));
}

Result<> check_inertia(const MassProperties& mass) {
    // As radii of gyration, squared.
    const DMat3 tensor = to_double(mass.inertia) * (1.0 / mass.mass);
    const double trace = tensor.x.x + tensor.y.y + tensor.z.z;
    const DMat3 skew = tensor - transpose(tensor);
    const bool symmetric = max_component(abs(skew.x) + abs(skew.y) + abs(skew.z)) <= 1e-4 * trace;
    const bool positive =
        tensor.x.x > 0 && tensor.x.x * tensor.y.y > tensor.x.y * tensor.y.x && determinant(tensor) > 0;
    if (!is_finite(tensor) || !symmetric || !positive) {
        return fail("the inertia must be finite, symmetric and positive about every axis");
    }
    return check_range("the radius of gyration", std::sqrt(trace / 2), kMinShapeSize / 10, kMaxShapeSize * 10);
}

/// In float, a needle's least moment drowns in the rounding of its others once it is turned.
MassProperties with_bounded_inertia(MassProperties mass) {
    constexpr double kLeastShare = 1e-5;
    const DMat3 inertia = to_double(mass.inertia);
    const DMat3 inverted = inverse(inertia);
    const double floor = kLeastShare * (inertia.x.x + inertia.y.y + inertia.z.z);
    if (floor * (inverted.x.x + inverted.y.y + inverted.z.z) > 2) {
        mass.inertia = to_float(inertia + DMat3::identity() * floor);
    }
    return mass;
}

Result<> check_servo(float hertz, float damping_ratio) {
    return all_of({check_range("the motor's frequency", hertz, 0, 1e6),
                   check_range("the motor's damping ratio", damping_ratio, 0, 1e6)});
}

Result<> check_motor(const Motor& motor, double lowest_target, double highest_target) {
    return all_of({check_range("the motor's largest force", motor.max_force, 0, kInfinity),
                   check_range("the motor's speed", motor.speed, -kMaxSpeed, kMaxSpeed),
                   check_range("the motor's target", motor.target.value_or(0), lowest_target, highest_target),
                   check_servo(motor.hertz, motor.damping_ratio)});
}

Result<> check_angles(const std::optional<AngleRange>& range) {
    if (!range) return {};
    return all_of({check_range("the limit's low angle", range->low, -kHalfTurn, kHalfTurn),
                   check_range("the limit's high angle", range->high, range->low, kHalfTurn)});
}

Result<> check_friction(float friction) { return check_range("the joint's friction", friction, 0, kHuge); }

Result<> check(const FixedJoint& /*joint*/) { return {}; }

Result<> check(const PointJoint& joint) { return check_friction(joint.friction); }

Result<> check(const DistanceJoint& joint) {
    if (joint.mode > DistanceMode::kSpring) return fail("the distance mode is not one of those listed");
    return all_of(
        {check_range("the joint's length", joint.length.value_or(1), kMinShapeSize, kMaxCoordinate),
         check_range("the stiffness", joint.stiffness, 0, kHuge), check_range("the damping", joint.damping, 0, kHuge),
         check_range("the least length", joint.min_length, 0, kMaxCoordinate),
         check_range("the greatest length", joint.max_length, std::max(joint.min_length, kMinShapeSize), kInfinity),
         check_motor(joint.motor, 0, kMaxCoordinate)});
}

Result<> check(const HingeJoint& joint) {
    return all_of(
        {check_angles(joint.limit), check_motor(joint.motor, -kHalfTurn, kHalfTurn), check_friction(joint.friction)});
}

Result<> check(const SwingTwistJoint& joint) {
    return all_of({check_range("the largest swing about Y", joint.max_swing_y, 1e-4, kHalfTurn),
                   check_range("the largest swing about Z", joint.max_swing_z, 1e-4, kHalfTurn),
                   check_angles(joint.twist_limit),
                   check_range("the motor's largest torque", joint.motor.max_torque, 0, kInfinity),
                   check_rotation("the motor's target", to_double(joint.motor.target)),
                   check_servo(joint.motor.hertz, joint.motor.damping_ratio), check_friction(joint.friction)});
}

}  // namespace

Result<> all_of(std::initializer_list<Result<>> checks) {
    for (const Result<>& check : checks) {
        if (!check) return check;
    }
    return {};
}

Result<> check_range(std::string_view name, double value, double low, double high) {
    if (value >= low && value <= high) return {};
    const std::string range =
        high == kInfinity ? "at least " + number(low) : "from " + number(low) + " to " + number(high);
    return fail(std::string(name) + " must be " + range + ", but is " + number(value));
}

Result<> check_length(std::string_view name, Vec3 vector, double longest) {
    if (!is_finite(vector)) return fail(std::string(name) + " must be finite");
    if (length(to_double(vector)) <= longest) return {};
    return fail(std::string(name) + " must be at most " + number(longest) + ", but is " +
                number(length(to_double(vector))));
}

Result<> check_point(std::string_view name, DVec3 point) {
    if (is_finite(point) && max_component(abs(point)) <= kMaxCoordinate) return {};
    return fail(std::string(name) + " must be finite and within " + number(kMaxCoordinate) + " m of the origin");
}

Result<> check_pose(std::string_view name, const DTransform& pose) {
    return all_of({check_point(name, pose.position), check_rotation("the rotation", pose.rotation)});
}

DTransform normalized(const DTransform& pose) { return {pose.position, normalize(pose.rotation)}; }

Result<> check_mass(const MassProperties& mass) {
    return all_of({check_range("the mass", mass.mass, kMinMass, kMaxMass),
                   check_length("the centre of mass", mass.center, kMaxShapeSize), check_inertia(mass)});
}

Result<> check_velocity(Vec3 linear, Vec3 angular) {
    // With room for rounding, so that a velocity which the world has capped can be given back to it.
    return all_of({check_length("the linear velocity", linear, kMaxSpeed + 1),
                   check_length("the angular velocity", angular, kMaxSpin + 1)});
}

Result<> check_world_def(const WorldDef& def) {
    if (def.broad_phase > BroadPhaseType::kQuadtree) return fail("the broad phase is not one of those listed");
    return all_of({check_length("gravity", def.gravity, kMaxGravity), check_range("the tick rate", def.hertz, 1, 1e5),
                   check_range("the number of substeps", def.substeps, 1, 64),
                   check_range("the restitution threshold", def.restitution_threshold, 0, kInfinity)});
}

Result<> check_joint_kind(const JointKind& kind) {
    return std::visit([](const auto& joint) { return check(joint); }, kind);
}

Result<BodyDef> complete_body_def(const BodyDef& def) {
    if (!def.shape) return fail("a body needs a shape");
    if (def.motion > Motion::kDynamic) return fail("the motion is not one of those listed");
    const Result<> valid = all_of({
        check_pose("the position", def.pose),
        check_velocity(def.linear_velocity, def.angular_velocity),
        check_material(def.material),
        check_range("the linear drag", def.linear_drag, 0, kHuge),
        check_range("the angular drag", def.angular_drag, 0, kHuge),
        check_range("the gravity scale", def.gravity_scale, -1e3, 1e3),
    });
    if (!valid) return fail(valid.error());

    BodyDef complete = def;
    complete.pose = normalized(def.pose);
    if (def.motion == Motion::kStatic) complete.linear_velocity = complete.angular_velocity = {};
    if (def.motion != Motion::kDynamic) return complete;

    if (def.shape.has_mesh())
        return fail("a triangle mesh cannot be dynamic: use hulls, or make it static or kinematic");
    const Result<MassProperties> mass = def.mass ? *def.mass : compute_mass_properties(def.shape, def.density);
    if (!mass) return fail(mass.error());
    if (const Result<> sound = check_mass(*mass); !sound) return fail(sound.error());
    complete.mass = with_bounded_inertia(*mass);
    return complete;
}

Result<> check_handle(const WorldState& world, BodyId body) {
    if (world.bodies.contains(body)) return {};
    return fail("the handle names no body in this world: it is unset, or the body was removed");
}

Result<> check_handle(const WorldState& world, JointId joint) {
    if (world.joints.contains(joint)) return {};
    return fail("the handle names no joint in this world: it is unset, or the joint broke or was removed");
}

Result<> check_idle(const WorldState& world) {
    if (world.callers == 0) return {};
    return fail("the world cannot be changed from inside a filter or a query's callback");
}

}  // namespace physcore::dynamics
