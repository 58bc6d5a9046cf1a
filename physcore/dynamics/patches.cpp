#include "physcore/dynamics/patches.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/simd/target.h"

#include <algorithm>
#include <limits>

namespace physcore::dynamics {
namespace {

using collision::Manifold;

float combine(float a, Combine rule_a, float b, Combine rule_b) {
    switch (std::max(rule_a, rule_b)) {
        case Combine::kMinimum:
            return std::min(a, b);
        case Combine::kAverage:
            return (a + b) / 2;
        case Combine::kMaximum:
            return std::max(a, b);
        case Combine::kProduct:
            break;
    }
    return a * b;
}

/// Where a small turn takes an anchor, within the plane of contact. On a round part it stays under the centre.
PHYSCORE_INLINE Vec3 turned_anchor(Vec3 anchor, Vec3 turn, float rounding, Vec3 outward) {
    const Vec3 shift = cross(turn, anchor - outward * rounding);
    return anchor + shift - outward * dot(shift, outward);
}

/// Anchors hold still through a tick, and on a round part that lag would feed its rocking. So the anchor goes where it
/// will be in mid tick.
PHYSCORE_INLINE Vec3 lead_anchor(const RigidBody& body, std::uint32_t sub_shape, Vec3 anchor, Vec3 outward,
                                 float tick) {
    if (!body.rocks) return anchor;
    const Shape& shape = body.def.shape;
    const float radius = rounding_radius(shape.children().empty() ? shape : shape.children()[sub_shape].shape);
    return radius > 0 ? turned_anchor(anchor, body.angular_velocity * (tick / 2), radius, outward) : anchor;
}

/// `side` is 1 for A and -1 for B. A body with a round child `rocks`, and its patches are never kept.
void turn_side(const RigidBody& body, Contact& contact, float side, Vec3 Patch::* center, Vec3 PatchPoint::* anchor) {
    // A turn this small would be lost in rounding.
    if (!body.is_dynamic() || body.last_movement.turn < 3e-8f * body.radius) return;
    const float rounding = rounding_radius(body.def.shape);
    for (Patch& patch : contact.patches) {
        const Vec3 outward = patch.normal * side;
        patch.*center = turned_anchor(patch.*center, body.last_turn, rounding, outward);
        for (PatchPoint& point : std::span(patch.points.data(), patch.point_count)) {
            point.*anchor = turned_anchor(point.*anchor, body.last_turn, rounding, outward);
        }
    }
}

/// Friction acts amid the points that are likely to bear load: those about as deep as the deepest.
void place_center(Patch& patch, float size) {
    const std::span points(patch.points.data(), patch.point_count);
    const float deepest = std::ranges::min(points, {}, &PatchPoint::separation).separation;
    const float fade = 2 / (kContactMargin * size);
    float total = 0;
    for (const PatchPoint& point : points) {
        const float weight = std::max(0.0f, 1 - (point.separation - deepest) * fade);
        patch.center_a += point.anchor_a * weight;
        patch.center_b += point.anchor_b * weight;
        total += weight;
    }
    patch.center_a *= 1 / total;
    patch.center_b *= 1 / total;
    for (PatchPoint& point : points) point.lever = length(cross(point.anchor_a - patch.center_a, patch.normal));
}

void fill_patch(Patch& patch, const WorldState& world, const Contact& contact, const Manifold& manifold, Vec3 advance) {
    const RigidBody& a = world.bodies[contact.body_a];
    const RigidBody& b = world.bodies[contact.body_b];
    const SurfaceMaterial& of_a = manifold.material_a != nullptr ? *manifold.material_a : a.def.material;
    const SurfaceMaterial& of_b = manifold.material_b != nullptr ? *manifold.material_b : b.def.material;
    const Vec3 normal = manifold.normal;
    patch.normal = normal;
    patch.friction = combine(of_a.friction, of_a.friction_combine, of_b.friction, of_b.friction_combine);
    patch.restitution = combine(of_a.restitution, of_a.restitution_combine, of_b.restitution, of_b.restitution_combine);
    patch.slop = kSlop * contact.size;
    patch.max_push_speed = max_push_speed(contact.size);
    patch.pull = dot(world.def.gravity, normal) * (a.def.gravity_scale - (b.is_dynamic() ? b.def.gravity_scale : 0));
    patch.sub_shape_a = manifold.sub_shape_a;
    patch.sub_shape_b = manifold.sub_shape_b;
    patch.triangle = manifold.triangle;
    patch.point_count = manifold.point_count;

    const Vec3 from_a = to_float(a.pose.position - a.center);
    const Vec3 from_b = to_float(a.pose.position - b.center + to_double(advance));
    const float tick = world.times.tick;
    for (int index = 0; index < manifold.point_count; ++index) {
        const collision::ContactPoint& found = manifold.points[index];
        const Vec3 half_gap = normal * (found.separation / 2);
        PatchPoint& point = patch.points[index];
        point.anchor_a = lead_anchor(a, manifold.sub_shape_a, from_a + found.position - half_gap, normal, tick);
        point.anchor_b = lead_anchor(b, manifold.sub_shape_b, from_b + found.position + half_gap, -normal, tick);
        point.separation = found.separation + dot(normal, advance);
    }
    place_center(patch, contact.size);
}

/// The new patch between the same parts that is most like the old one, or null.
Patch* find_heir(std::span<Patch> patches, const Patch& old, float size) {
    constexpr float kMinAlignment = 0.9f;
    Patch* heir = nullptr;
    float least = std::numeric_limits<float>::infinity();
    for (Patch& patch : patches) {
        if (patch.sub_shape_a != old.sub_shape_a || patch.sub_shape_b != old.sub_shape_b) continue;
        const float alignment = dot(patch.normal, old.normal);
        const float difference = 1 - alignment + length_squared(patch.center_a - old.center_a) / (size * size);
        if (alignment > kMinAlignment && difference < least) {
            least = difference;
            heir = &patch;
        }
    }
    return heir;
}

/// Each old impulse goes to the nearest new point, so that the patch bears the same load when its points change.
void inherit(Patch& heir, const Patch& old) {
    heir.friction_impulse += old.friction_impulse;
    heir.load += old.load;
    heir.twist_impulse += old.twist_impulse;
    for (int index = 0; index < old.point_count; ++index) {
        const PatchPoint& source = old.points[index];
        if (source.impulse == 0) continue;
        std::ranges::min_element(std::span(heir.points.data(), heir.point_count), {}, [&](const PatchPoint& point) {
            return length_squared(point.anchor_a - source.anchor_a);
        })->impulse += source.impulse;
    }
}

}  // namespace

void turn_anchors(const WorldState& world, Contact& contact) {
    if (contact.patches.empty() || !world.bodies[contact.body_a].is_awake()) return;
    turn_side(world.bodies[contact.body_a], contact, 1, &Patch::center_a, &PatchPoint::anchor_a);
    turn_side(world.bodies[contact.body_b], contact, -1, &Patch::center_b, &PatchPoint::anchor_b);
}

void rebuild_patches(const WorldState& world, Contact& contact, std::span<const Manifold> manifolds, Vec3 advance,
                     std::vector<Patch>& scratch) {
    if (manifolds.empty()) {
        contact.patches.clear();
        return;
    }
    scratch.clear();
    std::ranges::copy_if(contact.patches, std::back_inserter(scratch),
                         [](const Patch& patch) { return patch.load > 0; });
    contact.patches.clear();
    for (const Manifold& manifold : manifolds) {
        if (manifold.point_count > 0) fill_patch(contact.patches.emplace_back(), world, contact, manifold, advance);
    }
    for (const Patch& old : scratch) {
        if (Patch* heir = find_heir(contact.patches, old, contact.size)) inherit(*heir, old);
    }
}

}  // namespace physcore::dynamics
