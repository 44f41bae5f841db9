// Vectors of 32 bytes, held as eight words. As on x86, bytes move only within a half of 16.
#pragma once

#include "resample/cpu/levels.cl"

#if defined(__clang__) && defined(__AVX2__)
#define AVX2_BYTES 1
typedef char x86_bytes __attribute__((vector_size(32)));
#else
#define AVX2_BYTES 0
#endif

typedef struct __attribute__((packed)) {
  int4 words;
} unaligned_half;
typedef struct __attribute__((packed)) {
  int8 words;
} unaligned_words;

// Macros, since `row` may be in any address space.
#define LOAD_HALVES(space, row, starts)                                \
  ((int8)(((const space unaligned_half*)((row) + (starts)[0]))->words, \
          ((const space unaligned_half*)((row) + (starts)[1]))->words))

#define STORE_HALVES(space, row, starts, values)                        \
  (((space unaligned_half*)((row) + (starts)[0]))->words = (values).lo, \
   ((space unaligned_half*)((row) + (starts)[1]))->words = (values).hi)

// A place that gives a zero.
#define NO_BYTE 0x80
// With this a word of one place gives that byte as a number.
#define ONE_BYTE ((int)0x80808000)

INLINE int4 permuted_half(int4 bytes, int4 places) {
#if defined(__clang__) && defined(__aarch64__)
  typedef signed char neon_bytes __attribute__((vector_size(16)));
  enum { UNSIGNED_BYTES_16 = 48 };  // Clang's code for the result's type.
  return as_int4(__builtin_neon_vqtbl1q_v(__builtin_astype(bytes, neon_bytes),
                                          __builtin_astype(places, neon_bytes), UNSIGNED_BYTES_16));
#else
  return as_int4(shuffle(as_char16(bytes), as_uchar16(places)) & (as_char16(places) >= (char16)0));
#endif
}

// Each byte of `places` is from 0 to 15, or NO_BYTE, and picks from its own half of `bytes`.
INLINE int8 permuted_bytes(int8 bytes, int8 places) {
#if AVX2_BYTES
  return as_int8(
      __builtin_ia32_pshufb256(__builtin_astype(bytes, x86_bytes), __builtin_astype(places, x86_bytes)));
#else
  return (int8)(permuted_half(bytes.lo, places.lo), permuted_half(bytes.hi, places.hi));
#endif
}

// Each word holds two shorts. Returns the dot product of each pair of words.
INLINE int8 pair_dots(int8 samples, int8 weights) {
#if AVX2_BYTES
  return __builtin_ia32_pmaddwd256(as_short16(samples), as_short16(weights));
#else
  const int16 products = convert_int16(as_short16(samples)) * convert_int16(as_short16(weights));
  return products.even + products.odd;
#endif
}

// Saturates shorts to bytes. A half of the result has the same half of each vector in turn.
INLINE int8 packed_shorts(int8 first, int8 second) {
#if AVX2_BYTES
  return as_int8(__builtin_ia32_packuswb256(as_short16(first), as_short16(second)));
#else
  const int4 one = as_int4(convert_uchar16_sat(as_short16(first))),
             other = as_int4(convert_uchar16_sat(as_short16(second)));
  return (int8)(one.lo, other.lo, one.hi, other.hi);
#endif
}

// Rounds four vectors half to even, and saturates them to bytes. A half of the result has the same half of
// each vector in turn. No value may reach 2^31.
INLINE int8 packed_halves(const float8* values) {
#if AVX2_BYTES
  short16 pairs[2];
#pragma unroll
  for (int each = 0; each < 2; ++each) {
    pairs[each] = __builtin_ia32_packssdw256(__builtin_ia32_cvtps2dq256(values[2 * each]),
                                             __builtin_ia32_cvtps2dq256(values[2 * each + 1]));
  }
  return packed_shorts(as_int8(pairs[0]), as_int8(pairs[1]));
#else
  int2 words[4];
#pragma unroll
  for (int each = 0; each < 4; ++each)
    words[each] = as_int2(convert_uchar8(as_int8(clipped_levels(values[each]) + ROUNDING_BIAS)));
  return ((int8)(words[0], words[1], words[2], words[3])).s02461357;
#endif
}
