#pragma once

#include "physcore/simd/float8_avx2.h"

PHYSCORE_BEGIN_AVX2

/// What works across sixteen lanes. sixteen_baseline.h explains each.
namespace physcore::simd::avx2 {

PHYSCORE_INLINE Vec3x8 spread(Float4 vector) {
    const __m256 twice = _mm256_set_m128(vector.raw, vector.raw);
    return {_mm256_permute_ps(twice, 0), _mm256_permute_ps(twice, 0x55), _mm256_permute_ps(twice, 0xaa)};
}

class Nibbles8 {
public:
    PHYSCORE_INLINE Nibbles8(const void* words, int nibble) {
        const __m256i all = _mm256_cvtepu16_epi32(_mm_loadu_si128(static_cast<const __m128i*>(words)));
        within_half = _mm256_srli_epi32(all, 4 * nibble);
        is_high = _mm256_castsi256_ps(_mm256_slli_epi32(all, 28 - 4 * nibble));
    }

    /// Only the lowest three bits of each lane count, and only the sign of the other.
    __m256i within_half;
    __m256 is_high;
};

class Table16 {
public:
    PHYSCORE_INLINE Table16(Float8 low, Float8 high) : low_(low.raw), high_(high.raw) {}

    PHYSCORE_INLINE Float8 operator[](const Nibbles8& places) const {
        return _mm256_blendv_ps(_mm256_permutevar8x32_ps(low_, places.within_half),
                                _mm256_permutevar8x32_ps(high_, places.within_half), places.is_high);
    }

    PHYSCORE_INLINE void store(float* to) const {
        _mm256_storeu_ps(to, low_);
        _mm256_storeu_ps(to + 8, high_);
    }

private:
    __m256 low_;
    __m256 high_;
};

class Queue16 {
public:
    static constexpr std::uint32_t kEmpty = ~std::uint32_t{0};

    Queue16() = default;
    PHYSCORE_INLINE Queue16(Float8 low, Mask8 low_absent, Float8 high, Mask8 high_absent)
        : low_(keys(low, low_absent, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))),
          high_(keys(high, high_absent, _mm256_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15))) {}

    PHYSCORE_INLINE std::uint32_t pop() {
        __m256i least = _mm256_min_epu32(low_, high_);
        least = _mm256_min_epu32(least, _mm256_permute2x128_si256(least, least, 1));
        least = _mm256_min_epu32(least, _mm256_shuffle_epi32(least, 0x4e));
        least = _mm256_min_epu32(least, _mm256_shuffle_epi32(least, 0xb1));
        low_ = _mm256_or_si256(low_, _mm256_cmpeq_epi32(low_, least));
        high_ = _mm256_or_si256(high_, _mm256_cmpeq_epi32(high_, least));
        return static_cast<std::uint32_t>(_mm_cvtsi128_si32(_mm256_castsi256_si128(least)));
    }

private:
    PHYSCORE_INLINE static __m256i keys(Float8 values, Mask8 absent, __m256i lanes) {
        const __m256i rounded = _mm256_and_si256(_mm256_castps_si256(values.raw), _mm256_set1_epi32(~15));
        return _mm256_or_si256(_mm256_or_si256(rounded, lanes), _mm256_castps_si256(absent.raw));
    }

    __m256i low_;
    __m256i high_;
};

}  // namespace physcore::simd::avx2

PHYSCORE_END_AVX2
