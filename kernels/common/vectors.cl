// Vectors of LANES elements (8 or 16), for CPU kernels. No access assumes any alignment.
#pragma once

#include "common/input.cl"
#include "common/output.cl"

#if defined(__clang__) && defined(__AVX512F__) && LANES == 16
#define AVX512_VECTORS 1
#else
#define AVX512_VECTORS 0
#endif

#define VECTOR(scalar) JOIN(scalar, LANES)
typedef VECTOR(float) floats;
typedef VECTOR(int) ints;
typedef VECTOR(JOIN(INPUT_TYPE, _storage)) input_vector;
typedef VECTOR(JOIN(OUTPUT_TYPE, _storage)) output_vector;

// These take the place of vloadN and vstoreN, which PoCL 3.1 splits into single elements of narrow types.
typedef struct __attribute__((packed)) {
  floats lanes;
} unaligned_floats;
typedef struct __attribute__((packed)) {
  input_vector lanes;
} unaligned_input;
typedef struct __attribute__((packed)) {
  output_vector lanes;
} unaligned_output;

INLINE floats load_local(const local float* from) { return ((const local unaligned_floats*)from)->lanes; }
INLINE input_vector load_input(const global input_type* from) {
  return ((const global unaligned_input*)from)->lanes;
}

// A store that misses the cache holds up all that follow it. Several short vectors share a line, and only the
// first cache drops repeated requests at no cost.
INLINE void store_output(global output_type* to, output_vector values) {
  if (sizeof values < 32) {
    fetch_ahead(to, 1024);
  } else {
    fetch_far_ahead(to, 1024);
  }
  ((global unaligned_output*)to)->lanes = values;
}

// Zeroes the positions from `first` up to `end`, which lie `step` elements apart.
INLINE void clear_tail(global output_type* to, index_t step, int first, int end) {
#pragma unroll 1
  for (; step == 1 && first + LANES <= end; first += LANES)
    ((global unaligned_output*)(to + first))->lanes = 0;
  for (; first < end; ++first) to[first * step] = 0;
}

INLINE ints lane_numbers(void) {
#if LANES == 16
  return (ints)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#else
  return (ints)(0, 1, 2, 3, 4, 5, 6, 7);
#endif
}

// Lane i is values[from[i] % LANES]. x86 has an instruction for it, which `shuffle` finds only for constants.
INLINE floats permuted(floats values, ints from) {
#if AVX512_VECTORS
  return __builtin_ia32_permvarsf512(values, from);
#elif defined(__clang__) && defined(__AVX2__) && LANES == 8
  return __builtin_ia32_permvarsf256(values, from);
#else
  return shuffle(values, VECTOR(as_uint)(from) % LANES);
#endif
}

// The vector forms of input_to_float and output_from_float. PoCL's functions for 16 halves take them 8 at a
// time.

INLINE floats to_floats(input_vector elements) {
#if JOIN(INPUT_TYPE, _is_half) && AVX512_VECTORS
  return __builtin_ia32_vcvtph2ps512_mask(as_short16(elements), (floats)0.0f, 0xffff, 4);
#elif JOIN(INPUT_TYPE, _is_half)
  return VECTOR(vload_half)(0, (const half*)&elements);
#elif JOIN(INPUT_TYPE, _is_float) && JOIN(INPUT_TYPE, _bytes) == 2
  return VECTOR(as_float)(VECTOR(convert_uint)(elements) << 16);
#else
  return VECTOR(convert_float)(elements);
#endif
}

INLINE output_vector from_floats(floats values) {
#if JOIN(OUTPUT_TYPE, _is_float) && JOIN(OUTPUT_TYPE, _bytes) == 4
  return values;
#elif JOIN(OUTPUT_TYPE, _is_half) && AVX512_VECTORS
  return as_ushort16(__builtin_ia32_vcvtps2ph512_mask(values, 0, (short16)0, 0xffff));
#elif !JOIN(OUTPUT_TYPE, _is_float) && JOIN(OUTPUT_TYPE, _bytes) <= 2 && !JOIN(OUTPUT_TYPE, _is_boolean)
  const floats lowest = JOIN(OUTPUT_TYPE, _lowest), highest = JOIN(OUTPUT_TYPE, _highest);
  // The first comparison turns NaN into `lowest`, which is already right for an unsigned type.
  const floats number = JOIN(OUTPUT_TYPE, _lowest) == 0 ? values : values == values ? values : 0.0f;
  const floats raised = number > lowest ? number : lowest;
  const ints rounded = VECTOR(as_int)((raised < highest ? raised : highest) + ROUNDING_BIAS);
  return VECTOR(JOIN(convert_, JOIN(OUTPUT_TYPE, _storage)))(rounded);
#else
  output_vector elements;
#if JOIN(OUTPUT_TYPE, _is_half)
  VECTOR(vstore_half)(values, 0, (half*)&elements);
#else
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane)
    ((output_type*)&elements)[lane] = output_from_float(((const float*)&values)[lane]);
#endif
  return elements;
#endif
}
