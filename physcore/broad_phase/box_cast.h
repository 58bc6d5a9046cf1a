#pragma once

#include "physcore/math/aabb.h"

#include <algorithm>
#include <limits>

namespace physcore {

/// A box that moves in a line, and how far it may still go. It errs toward touching, by rounding's worth.
class BoxCast {
public:
    static constexpr float kMiss = std::numeric_limits<float>::infinity();

    BoxCast(const Aabb& box, Vec3 direction, float max_distance)
        : box_(box.grown(0x1p-22f * max_component(max(abs(box.low), abs(box.high))) + 1e-10f)),
          inverse_{invert(direction.x), invert(direction.y), invert(direction.z)},
          limit_(std::min(max_distance, Aabb::kHuge)) {}

    /// The distance at which it first touches `target`, or `kMiss`.
    [[nodiscard]] float entry(const Aabb& target) const {
        const Vec3 a = multiply(target.low - box_.high, inverse_);
        const Vec3 b = multiply(target.high - box_.low, inverse_);
        const Vec3 first = min(a, b);
        const Vec3 last = max(a, b);
        const float enter = std::max(std::max(first.x, first.y), std::max(first.z, 0.0f)) * (1 - 0x1p-21f);
        const float leave = std::min(std::min(last.x, last.y), std::min(last.z, limit_));
        return enter <= leave ? enter : kMiss;
    }

    [[nodiscard]] bool reaches(float distance) const { return distance <= limit_; }

    /// Takes a callback's answer, and says whether to go on.
    bool clip(float distance) {
        limit_ = std::min(limit_, distance);
        return limit_ >= 0;
    }

private:
    /// Finite, so that no product is NaN.
    static float invert(float value) { return std::abs(value) > 1e-30f ? 1 / value : 1e30f; }

    Aabb box_;
    Vec3 inverse_;
    float limit_;
};

}  // namespace physcore
