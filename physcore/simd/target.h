#pragma once

// What the compiler can generate. Defining PHYSCORE_SIMD_PORTABLE selects plain C++ on any processor.
// The family is an inline namespace, so that one program can hold both.

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(PHYSCORE_SIMD_PORTABLE)
#define PHYSCORE_SIMD_SSE2 1
#define PHYSCORE_SIMD_FAMILY sse2
#else
#define PHYSCORE_SIMD_SSE2 0
#define PHYSCORE_SIMD_FAMILY portable
#endif

#if PHYSCORE_SIMD_SSE2 && defined(__GNUC__)
#define PHYSCORE_SIMD_AVX2 1
#else
#define PHYSCORE_SIMD_AVX2 0
#endif

// Only functions defined between these two use AVX2. A compiler flag would also reach the inline functions of every
// header, and the linker might keep that copy for the whole program.
#if defined(__clang__)
#define PHYSCORE_BEGIN_AVX2 \
    _Pragma("clang attribute push(__attribute__((target(\"avx2,bmi,popcnt\"))), apply_to = function)")
#define PHYSCORE_END_AVX2 _Pragma("clang attribute pop")
#else
#define PHYSCORE_BEGIN_AVX2 _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,bmi,popcnt\")")
#define PHYSCORE_END_AVX2 _Pragma("GCC pop_options")
#endif

// Forced inlining also turns a use of AVX2 lanes outside a kernel into a compile error.
#if defined(__GNUC__)
#define PHYSCORE_INLINE [[gnu::always_inline]] inline
#else
#define PHYSCORE_INLINE inline
#endif

// Starts loading the cache line at an address, which need not be valid.
#if defined(__GNUC__)
#define PHYSCORE_PREFETCH(address) __builtin_prefetch(address)
#else
#define PHYSCORE_PREFETCH(address) static_cast<void>(address)
#endif
