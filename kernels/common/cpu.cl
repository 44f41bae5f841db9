// What clang offers on a CPU beyond OpenCL C, each with a portable twin.
#pragma once

#include "common/index.cl"

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLANG_ON_CPU 1
#else
#define CLANG_ON_CPU 0
#endif

// Asks for the cache line `bytes` further on, which need not exist. The built-in `prefetch` does nothing on
// PoCL.
INLINE void fetch_ahead(const global void* from, long bytes) {
#if CLANG_ON_CPU
  __builtin_prefetch((const void*)((size_t)from + bytes));
#endif
}

// The same, into the second cache, which can wait for many more lines at once.
INLINE void fetch_far_ahead(const global void* from, long bytes) {
#if CLANG_ON_CPU
  __builtin_prefetch((const void*)((size_t)from + bytes), 0, 2);
#endif
}

// Rounds half to even. PoCL's `rint` takes twenty instructions where the CPU has one.
INLINE float nearest_integer(float value) {
#if CLANG_ON_CPU && (defined(__SSE4_1__) || defined(__aarch64__))
  return __builtin_rintf(value);
#else
  return rint(value);
#endif
}

// Clang would compare a widened half as a half, which x86 does one lane at a time.
INLINE bool is_nan(float value) {
#if CLANG_ON_CPU
  return (as_int(value) & INT_MAX) > as_int(INFINITY);
#else
  return value != value;
#endif
}

// For the same reason, this hides where the operand of a comparison comes from.
INLINE float for_comparing(float value) { return CLANG_ON_CPU ? value + 0.0f : value; }

// A loop over a constant number of lanes that do not depend on one another. It becomes one vector operation
// for each scalar one.
#define PRAGMA(words) _Pragma(#words)
#if CLANG_ON_CPU
#define FOR_LANES(lane, count)                                                       \
  PRAGMA(clang loop unroll(disable) vectorize(assume_safety) vectorize_width(count)) \
  for (long lane = 0; lane < (count); ++lane)
#else
#define FOR_LANES(lane, count) for (long lane = 0; lane < (count); ++lane)
#endif

// The same for any number of elements.
#if CLANG_ON_CPU
#define FOR_ELEMENTS(each, count)                                                                     \
  PRAGMA(clang loop unroll(disable) vectorize(assume_safety) vectorize_width(16) interleave_count(1)) \
  for (long each = 0; each < (count); ++each)
#else
#define FOR_ELEMENTS(each, count) PRAGMA(unroll 1) for (int each = 0; each < (count); ++each)
#endif

// Goes before a loop whose body is made of vector operations already. Clang would otherwise take several
// turns at once, and gather their lanes one by one.
#if CLANG_ON_CPU
#define ONE_TURN_AT_A_TIME PRAGMA(clang loop unroll(disable) vectorize(disable) interleave(disable))
#else
#define ONE_TURN_AT_A_TIME PRAGMA(unroll 1)
#endif
