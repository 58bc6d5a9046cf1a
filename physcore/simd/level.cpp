#include "physcore/simd/level.h"

#include "physcore/simd/target.h"

namespace physcore {

bool uses_avx2([[maybe_unused]] SimdLevel level) {
#if PHYSCORE_SIMD_AVX2
    // Needed when a static initialiser calls us before the compiler's own has run.
    __builtin_cpu_init();
    return level == SimdLevel::kBest && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

}  // namespace physcore
