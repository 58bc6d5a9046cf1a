#pragma once

#include "physcore/simd/float4.h"

#include <cstdint>

/// Eight lanes as two halves. See float8.h.
namespace physcore::simd::inline PHYSCORE_SIMD_FAMILY::baseline {

struct Mask8 {
    Mask4 low;
    Mask4 high;
};

struct Float8 {
    Float4 low;
    Float4 high;

    Float8() = default;
    PHYSCORE_INLINE Float8(float all) : low(all), high(all) {}
    PHYSCORE_INLINE Float8(Float4 first, Float4 second) : low(first), high(second) {}

    PHYSCORE_INLINE static Float8 load(const void* from) {
        return {Float4::load(from), Float4::load(static_cast<const float*>(from) + 4)};
    }
    PHYSCORE_INLINE static Float8 load_bytes(const std::uint8_t* from) {
        return {Float4::load_bytes(from), Float4::load_bytes(from + 4)};
    }
    PHYSCORE_INLINE void store(void* to) const {
        low.store(to);
        high.store(static_cast<float*>(to) + 4);
    }
};

PHYSCORE_INLINE Float4 low_half(Float8 a) { return a.low; }
PHYSCORE_INLINE Float4 high_half(Float8 a) { return a.high; }

PHYSCORE_INLINE Float8 operator+(Float8 a, Float8 b) { return {a.low + b.low, a.high + b.high}; }
PHYSCORE_INLINE Float8 operator-(Float8 a, Float8 b) { return {a.low - b.low, a.high - b.high}; }
PHYSCORE_INLINE Float8 operator*(Float8 a, Float8 b) { return {a.low * b.low, a.high * b.high}; }
PHYSCORE_INLINE Float8 operator/(Float8 a, Float8 b) { return {a.low / b.low, a.high / b.high}; }
PHYSCORE_INLINE Float8 operator-(Float8 a) { return {-a.low, -a.high}; }
PHYSCORE_INLINE Float8 abs(Float8 a) { return {abs(a.low), abs(a.high)}; }
PHYSCORE_INLINE Float8 sqrt(Float8 a) { return {sqrt(a.low), sqrt(a.high)}; }
PHYSCORE_INLINE Float8 min(Float8 a, Float8 b) { return {min(a.low, b.low), min(a.high, b.high)}; }
PHYSCORE_INLINE Float8 max(Float8 a, Float8 b) { return {max(a.low, b.low), max(a.high, b.high)}; }

PHYSCORE_INLINE Mask8 operator<(Float8 a, Float8 b) { return {a.low < b.low, a.high < b.high}; }
PHYSCORE_INLINE Mask8 operator<=(Float8 a, Float8 b) { return {a.low <= b.low, a.high <= b.high}; }
PHYSCORE_INLINE Mask8 operator>(Float8 a, Float8 b) { return {a.low > b.low, a.high > b.high}; }
PHYSCORE_INLINE Mask8 operator>=(Float8 a, Float8 b) { return {a.low >= b.low, a.high >= b.high}; }
PHYSCORE_INLINE Mask8 operator==(Float8 a, Float8 b) { return {a.low == b.low, a.high == b.high}; }
PHYSCORE_INLINE Mask8 operator&(Mask8 a, Mask8 b) { return {a.low & b.low, a.high & b.high}; }
PHYSCORE_INLINE Mask8 operator|(Mask8 a, Mask8 b) { return {a.low | b.low, a.high | b.high}; }
PHYSCORE_INLINE Mask8 and_not(Mask8 a, Mask8 b) { return {and_not(a.low, b.low), and_not(a.high, b.high)}; }
PHYSCORE_INLINE unsigned bits(Mask8 a) { return bits(a.low) | bits(a.high) << 4; }
PHYSCORE_INLINE Float8 select(Mask8 mask, Float8 yes, Float8 no) {
    return {select(mask.low, yes.low, no.low), select(mask.high, yes.high, no.high)};
}

PHYSCORE_INLINE void transpose_halves(Float8& a, Float8& b, Float8& c, Float8& d) {
    transpose(a.low, b.low, c.low, d.low);
    transpose(a.high, b.high, c.high, d.high);
}

#include "physcore/simd/float8_shared.inl"

}  // namespace physcore::simd::inline PHYSCORE_SIMD_FAMILY::baseline
