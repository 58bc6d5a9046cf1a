#include "physcore/dynamics/rigid_body.h"

#include "physcore/broad_phase/broad_phase.h"

#include <algorithm>

namespace physcore::dynamics {
namespace {

Vec3 without_locked(Vec3 v, const std::array<bool, 3>& locked) {
    return {locked[0] ? 0 : v.x, locked[1] ? 0 : v.y, locked[2] ? 0 : v.z};
}

bool is_isotropic(const Mat3& inertia) {
    const Mat3 rest = inertia - Mat3::identity() * inertia.x.x;
    return max_component(abs(rest.x) + abs(rest.y) + abs(rest.z)) <= 1e-5f * inertia.x.x;
}

float radius_about(const Shape& shape, Vec3 center) {
    const Aabb& box = shape.bounds();
    const float to_corner = length(max(abs(box.low - center), abs(box.high - center)));
    return std::min(to_corner, shape.bounding_radius() + length(center));
}

bool can_rock(const Shape& shape, Vec3 center) {
    if (rounding_radius(shape) > 0) return center != Vec3{};
    return std::ranges::any_of(shape.children(),
                               [](const CompoundChild& child) { return rounding_radius(child.shape) > 0; });
}

/// Replaces the locked rows and columns by those of `diagonal` times the identity.
DMat3 with_locked_axes(DMat3 tensor, const std::array<bool, 3>& locked, double diagonal) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!locked[axis]) continue;
        for (int other = 0; other < 3; ++other) tensor[axis][other] = tensor[other][axis] = 0;
        tensor[axis][axis] = diagonal;
    }
    return tensor;
}

}  // namespace

Aabb box_around(const Shape& shape, const DTransform& pose) {
    const Aabb turned = shape.bounds({{}, to_float(pose.rotation)});
    return round_outward({pose.position + to_double(turned.low), pose.position + to_double(turned.high)});
}

float rounding_radius(const Shape& shape) {
    if (const Sphere* sphere = shape.sphere()) return sphere->radius;
    if (const Capsule* capsule = shape.capsule()) return capsule->radius;
    return 0;
}

void RigidBody::define(const BodyDef& checked) {
    def = checked;
    motion = def.motion;
    const MassProperties mass = is_dynamic() ? *def.mass : MassProperties{};
    local_center = mass.center;
    inverse_mass = is_dynamic() ? without_locked(Vec3{1, 1, 1} / mass.mass, def.locked.linear) : Vec3{};
    local_inverse_inertia = to_float(inverse(to_double(mass.inertia)));
    radius = radius_about(def.shape, local_center);
    rocks = is_dynamic() && can_rock(def.shape, local_center);
    gyroscopic = is_dynamic() && !has_angular_lock() && !is_isotropic(mass.inertia);
    force = torque = {};
    last_movement = expected_movement = {};
    expected_fall = 0;
    place(def.pose);
    set_velocity(def.linear_velocity, def.angular_velocity);
}

void RigidBody::place(const DTransform& new_pose) {
    pose = new_pose;
    center = pose * to_double(local_center);
    box = box_around(def.shape, pose);
}

void RigidBody::place_center(DVec3 new_center, DQuat rotation) {
    place({new_center - rotate(rotation, to_double(local_center)), rotation});
    center = new_center;
}

void RigidBody::set_velocity(Vec3 linear, Vec3 angular) {
    const LockedAxes locked = is_dynamic() ? def.locked : LockedAxes{};
    linear_velocity = without_locked(linear, locked.linear);
    angular_velocity = without_locked(angular, locked.angular);
}

Mat3 RigidBody::inverse_inertia() const {
    if (!is_dynamic() || !has_angular_lock()) return rotate_tensor(to_float(pose.rotation), local_inverse_inertia);

    // About the free axes the body has the inertia that is left once the others are struck out.
    const DMat3 inertia = rotate_tensor(pose.rotation, to_double(def.mass->inertia));
    const DMat3 inverted = inverse(with_locked_axes(inertia, def.locked.angular, 1));
    return to_float(with_locked_axes(inverted, def.locked.angular, 0));
}

float RigidBody::surface_shift(Vec3 turn) const {
    const ShapeType type = def.shape.type();
    if (type != ShapeType::kSphere && type != ShapeType::kCapsule) return length(turn) * radius;
    const float of_center = length(turn) * length(local_center);
    if (type == ShapeType::kSphere) return of_center;
    const Vec3 half_axis = rotate(to_float(pose.rotation), Vec3{0, def.shape.capsule()->half_height, 0});
    return of_center + length(cross(turn, half_axis));
}

}  // namespace physcore::dynamics
