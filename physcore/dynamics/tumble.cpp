#include "physcore/dynamics/tumble.h"

#include "physcore/simd/float8.h"

#include <algorithm>
#include <cstddef>

namespace physcore::dynamics {
namespace {

constexpr int kSpinOffset = offsetof(BodyMotion, angular) / sizeof(float);
constexpr int kInverseInertiaOffset = offsetof(BodyInertia, inverse_inertia) / sizeof(float);
constexpr int kRotationOffset = offsetof(BodyInertia, rotation) / sizeof(float);
constexpr int kInertiaOffset = offsetof(BodyInertia, inertia) / sizeof(float);

#define PHYSCORE_KERNEL "physcore/dynamics/tumble.inl"
#include "physcore/simd/compile_kernel.inl"

}  // namespace

void tumble(std::span<const std::uint32_t> rows, BodyMotion* motions, BodyInertia* inertias, float substep,
            bool use_avx2) {
    // Spare lanes repeat the last body.
    float* motion_rows[8];
    float* inertia_rows[8];
    for (std::size_t lane = 0; lane < 8; ++lane) {
        const std::uint32_t row = rows[std::min(lane, rows.size() - 1)];
        motion_rows[lane] = reinterpret_cast<float*>(motions + row);
        inertia_rows[lane] = reinterpret_cast<float*>(inertias + row);
    }
    float energy_offsets[8];
    PHYSCORE_DISPATCH(use_avx2, tumble_lanes(motion_rows, inertia_rows, substep, energy_offsets));
    for (std::size_t lane = 0; lane < rows.size(); ++lane) inertias[rows[lane]].energy_offset = energy_offsets[lane];
}

}  // namespace physcore::dynamics
