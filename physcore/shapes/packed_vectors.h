#pragma once

#include "physcore/math/vec3.h"
#include "physcore/simd/float4.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace physcore {

/// Four vectors, a lane each.
struct Vec3x4 {
    simd::Float4 x;
    simd::Float4 y;
    simd::Float4 z;

    PHYSCORE_INLINE static Vec3x4 of(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
        return {{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
    }
    PHYSCORE_INLINE static Vec3x4 all(Vec3 v) { return {v.x, v.y, v.z}; }
};

PHYSCORE_INLINE simd::Float4 dot(const Vec3x4& a, const Vec3x4& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
PHYSCORE_INLINE Vec3x4 operator+(const Vec3x4& a, const Vec3x4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
PHYSCORE_INLINE Vec3x4 operator-(const Vec3x4& a, const Vec3x4& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
PHYSCORE_INLINE Vec3x4 operator*(const Vec3x4& a, simd::Float4 s) { return {a.x * s, a.y * s, a.z * s}; }

PHYSCORE_INLINE std::array<float, 4> lanes_of(simd::Float4 values) {
    std::array<float, 4> lanes{};
    values.store(lanes.data());
    return lanes;
}

PHYSCORE_INLINE float largest(simd::Float4 values) {
    const auto lanes = lanes_of(values);
    return std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3]));
}

/// The index and value of the largest of `value(0)`, ... `value(blocks - 1)`, four lanes each. Ties go to the lowest
/// lane and block, so padding that repeats the first element never wins.
template <class Value>
PHYSCORE_INLINE std::pair<int, float> largest_lane(std::size_t blocks, Value value) {
    simd::Float4 best = value(0);
    simd::Float4 best_block = 0.0f;
    simd::Float4 block = 0.0f;
    for (std::size_t i = 1; i < blocks; ++i) {
        const simd::Float4 next = value(i);
        block = block + 1.0f;
        best_block = max(best_block, select(next > best, block, 0.0f));
        best = max(best, next);
    }
    const float top = largest(best);
    const int lane = std::countr_zero(bits(best >= top) | 16U) % 4;
    return {4 * static_cast<int>(lanes_of(best_block)[lane]) + lane, top};
}

}  // namespace physcore
