// Compiles the file that PHYSCORE_KERNEL names into the namespaces `baseline` and `avx2`. See float8.h.

namespace baseline {
using Float8 = ::physcore::simd::baseline::Float8;
using Mask8 = ::physcore::simd::baseline::Mask8;
using Vec3x8 = ::physcore::simd::baseline::Vec3x8;
using Nibbles8 = ::physcore::simd::baseline::Nibbles8;
using Table16 = ::physcore::simd::baseline::Table16;
using Queue16 = ::physcore::simd::baseline::Queue16;
using ::physcore::simd::baseline::spread;
#include PHYSCORE_KERNEL
}  // namespace baseline

#if PHYSCORE_SIMD_AVX2
PHYSCORE_BEGIN_AVX2
namespace avx2 {
using Float8 = ::physcore::simd::avx2::Float8;
using Mask8 = ::physcore::simd::avx2::Mask8;
using Vec3x8 = ::physcore::simd::avx2::Vec3x8;
using Nibbles8 = ::physcore::simd::avx2::Nibbles8;
using Table16 = ::physcore::simd::avx2::Table16;
using Queue16 = ::physcore::simd::avx2::Queue16;
using ::physcore::simd::avx2::spread;
#include PHYSCORE_KERNEL
}  // namespace avx2
PHYSCORE_END_AVX2
#endif

#undef PHYSCORE_KERNEL
