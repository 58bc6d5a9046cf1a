#pragma once

#include "physcore/math/aabb.h"
#include "physcore/simd/float4.h"

#include <array>

namespace physcore {

inline simd::Float4 to_lanes(Vec3 v) { return {v.x, v.y, v.z, 0}; }

inline Vec3 first_three(simd::Float4 lanes) {
    std::array<float, 4> values{};
    lanes.store(values.data());
    return {values[0], values[1], values[2]};
}

/// An `Aabb` for building trees. The fourth lanes mean nothing.
struct SimdBox {
    simd::Float4 low = Aabb::kHuge;
    simd::Float4 high = -Aabb::kHuge;

    void add(simd::Float4 point) { add({point, point}); }
    void add(const SimdBox& other) {
        low = min(low, other.low);
        high = max(high, other.high);
    }
};

}  // namespace physcore
