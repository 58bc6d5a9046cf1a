#pragma once

#include "physcore/cloth/cloth.h"

#include <algorithm>

namespace physcore::cloth {

struct SurfaceDistance {
    /// Negative inside.
    float distance = 0;
    Vec3 normal;
};

/// A box with a skin of `radius`: a sphere's box is a point, and a capsule's a line.
struct RoundedBox {
    Vec3 half;
    float radius = 0;

    /// In its own frame.
    [[nodiscard]] SurfaceDistance distance_to(Vec3 point) const {
        const Vec3 outside = point - max(min(point, half), -half);
        if (const float size = length(outside); size > 1e-9f) return {size - radius, outside * (1 / size)};
        const Vec3 beyond = abs(point) - half;
        const int axis = largest_axis(beyond);
        Vec3 normal;
        normal[axis] = point[axis] < 0 ? -1 : 1;
        return {beyond[axis] - radius, normal};
    }
};

[[nodiscard]] RoundedBox rounded_box(const ClothShape& shape);

[[nodiscard]] bool is_sound(const ClothCollider& collider);

}  // namespace physcore::cloth
