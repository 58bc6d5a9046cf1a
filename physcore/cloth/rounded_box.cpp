#include "physcore/cloth/rounded_box.h"

#include "physcore/cloth/limits.h"

namespace physcore::cloth {

RoundedBox rounded_box(const ClothShape& shape) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return {{}, sphere->radius};
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return {{0, capsule->half_height, 0}, capsule->radius};
    return {std::get<Box>(shape).half_extents, 0};
}

bool is_sound(const ClothCollider& collider) {
    const RoundedBox box = rounded_box(collider.shape);
    const Quat rotation = collider.pose.rotation;
    return is_place(box.half) && min_component(box.half) >= 0 && is_within(box.radius, 0, kFarthest) &&
           is_place(collider.pose.position) && is_within(dot(rotation, rotation), 0.99f, 1.01f) &&
           is_within(collider.friction, 0, 10);
}

}  // namespace physcore::cloth
