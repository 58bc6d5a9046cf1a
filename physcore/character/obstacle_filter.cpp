#include "physcore/character/obstacle_filter.h"

#include "physcore/simd/float8.h"

#include <bit>

namespace physcore::character {
namespace {

#define PHYSCORE_KERNEL "physcore/character/obstacle_filter.inl"
#include "physcore/simd/compile_kernel.inl"

}  // namespace

std::size_t filter_obstacles(std::span<const ObstacleBlock> blocks, const CapsulePath& path, std::uint32_t* found,
                             bool use_avx2) {
    return PHYSCORE_DISPATCH(use_avx2, filter(blocks, path, found));
}

}  // namespace physcore::character
