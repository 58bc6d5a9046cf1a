#pragma once

#include "physcore/simd/float8_baseline.h"

#include <bit>
#include <cstring>

/// What works across sixteen lanes, which are two `Float8`. See float8.h.
namespace physcore::simd::inline PHYSCORE_SIMD_FAMILY::baseline {

/// The first three lanes, as eight equal vectors.
PHYSCORE_INLINE Vec3x8 spread(Float4 vector) {
    float lanes[4];
    vector.store(lanes);
    return {lanes[0], lanes[1], lanes[2]};
}

/// Eight numbers from 0 to 15: one nibble, counted from the lowest, of each of eight 16-bit words.
class Nibbles8 {
public:
    PHYSCORE_INLINE Nibbles8(const void* words, int nibble) {
        std::memcpy(values, words, sizeof values);
        for (std::uint16_t& value : values) value = value >> 4 * nibble & 15;
    }

    std::uint16_t values[8];
};

/// Sixteen floats, of which any eight can be picked at once.
class Table16 {
public:
    PHYSCORE_INLINE Table16(Float8 low, Float8 high) {
        low.store(values_);
        high.store(values_ + 8);
    }

    PHYSCORE_INLINE Float8 operator[](const Nibbles8& places) const {
        const std::uint16_t* const at = places.values;
        return {Float4(values_[at[0]], values_[at[1]], values_[at[2]], values_[at[3]]),
                Float4(values_[at[4]], values_[at[5]], values_[at[6]], values_[at[7]])};
    }

    PHYSCORE_INLINE void store(float* to) const { std::memcpy(to, values_, sizeof values_); }

private:
    float values_[16];
};

/// Gives out the lanes that are not absent, from the least value up. The sign bits of their values must be clear.
class Queue16 {
public:
    static constexpr std::uint32_t kEmpty = ~std::uint32_t{0};

    Queue16() = default;
    PHYSCORE_INLINE Queue16(Float8 low, Mask8 low_absent, Float8 high, Mask8 high_absent)
        : lanes_(~(bits(low_absent) | bits(high_absent) << 8) & 0xffff) {
        low.store(values_);
        high.store(values_ + 8);
    }

    /// The bits of the value, with the lane's number in place of the lowest four; or `kEmpty`.
    PHYSCORE_INLINE std::uint32_t pop() {
        std::uint32_t least = kEmpty;
        for (unsigned rest = lanes_; rest != 0; rest &= rest - 1) {
            const auto lane = static_cast<std::uint32_t>(std::countr_zero(rest));
            const std::uint32_t key = (values_[lane] & ~15U) | lane;
            least = key < least ? key : least;
        }
        lanes_ &= ~(1U << (least & 15));
        return least;
    }

private:
    std::uint32_t values_[16];
    unsigned lanes_;
};

}  // namespace physcore::simd::inline PHYSCORE_SIMD_FAMILY::baseline
