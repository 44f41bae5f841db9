// A `partial` is the maximum or the sum of part of a window. Partial results combine in any order, so kernels
// are free to share them between windows. Each branch below defines, for one mode and kind of input:
//
//   partial        the type; PARTIAL names it too, where vectors of it exist
//   EMPTY_PARTIAL  the result for no element
//   partial_of     the result for one element
//   element_of     for maxima, the way back
//
// WIDE_SUMS  an integer sum needs more than 32 bits
// BYTE_SUMS  a sum has at most 256 terms of 8 bits
// LONG_SUMS  a float sum must be carried, as in common/sums.cl
// PACKED     integer maxima keep the width of their elements, so that a CPU's vectors hold more of them
// PTX        NVIDIA's instructions of the set `maxima` are available
// ARGMAX     a maximum carries its position
#pragma once

#include "common/sums.cl"
#include "common/transfer.cl"
#include "pool/windows.cl"
#include "vendor/nvidia.cl"

#define INPUT_BYTES JOIN(INPUT_TYPE, _bytes)

#if ARGMAX

// The high half is an int that sorts as the values do, with both zeros equal and every NaN on top. The low
// half is the complement of the position, so that the first of equal values is the greatest.
typedef long partial;
#define EMPTY_PARTIAL ((long)((ulong)partial_of(LOWEST_ELEMENT) & ~(ulong)UINT_MAX))

#if INPUT_IS_FLOAT
#define LOWEST_ELEMENT input_from_float(-INFINITY)
INLINE int mirror_negatives(int bits) { return bits ^ (bits >> 31 & INT_MAX); }
INLINE partial partial_of(input_type element) {
  const float value = input_to_float(element);
  return upsample(value != value ? INT_MAX : value == 0.0f ? 0 : mirror_negatives(as_int(value)), 0U);
}
INLINE input_type element_of(partial greatest) {
  return input_from_float(as_float(mirror_negatives((int)(greatest >> 32))));
}
#else
#define LOWEST_ELEMENT JOIN(INPUT_TYPE, _lowest)
INLINE partial partial_of(input_type element) { return upsample((int)element, 0U); }
INLINE input_type element_of(partial greatest) { return (input_type)(greatest >> 32); }
#endif

#elif MODE == MAXIMUM && INPUT_IS_FLOAT && PTX

typedef float partial;
#define EMPTY_PARTIAL (-INFINITY)
INLINE partial partial_of(input_type element) { return input_to_float(element); }
INLINE input_type element_of(partial greatest) { return input_from_float(greatest); }

#elif MODE == MAXIMUM && INPUT_IS_FLOAT

// Floats are compared as integers: -infinity becomes the lowest, and every NaN is above +infinity. That takes
// one instruction, passes NaN on, and needs no conversion from 16 bits.
#if INPUT_BYTES == 2
#define PARTIAL short
typedef ushort partial_bits;
#define EMPTY_PARTIAL ((partial)SHRT_MIN)
#else
#define PARTIAL int
typedef uint partial_bits;
#define EMPTY_PARTIAL INT_MIN
#endif
typedef PARTIAL partial;

enum { f16_fraction = 0x3ff, bf16_fraction = 0x7f, f32_fraction = 0x7fffff };

INLINE partial_bits mirror_negatives(partial bits) {
  return (partial_bits)(bits ^ (bits >> (8 * INPUT_BYTES - 1) & ~EMPTY_PARTIAL));
}
// The subtraction wraps the negative NaNs around to the top.
INLINE partial partial_of(input_type element) {
  const partial bits = INPUT_BYTES == 2 ? (partial)element : (partial)as_int((float)element);
  return (partial)(mirror_negatives(bits) - JOIN(INPUT_TYPE, _fraction));
}
INLINE input_type element_of(partial greatest) {
  return JOIN(as_, JOIN(INPUT_TYPE, _storage))(
      mirror_negatives((partial)((partial_bits)greatest + JOIN(INPUT_TYPE, _fraction))));
}

#elif MODE == MAXIMUM

#if PACKED || INPUT_BYTES >= 4
#define PARTIAL JOIN(INPUT_TYPE, _storage)
#else
#define PARTIAL int
#endif
typedef PARTIAL partial;
#define EMPTY_PARTIAL ((partial)JOIN(INPUT_TYPE, _lowest))
INLINE partial partial_of(input_type element) { return element; }
INLINE input_type element_of(partial greatest) { return (input_type)greatest; }

#elif INPUT_IS_FLOAT

#define PARTIAL float
typedef PARTIAL partial;
#define EMPTY_PARTIAL 0.0f
INLINE partial partial_of(input_type element) { return input_to_float(element); }

#elif INPUT_BYTES == 8

// The low and the high halves are summed apart, so that neither overflows.
typedef long2 partial;
#define EMPTY_PARTIAL ((long2)0)
INLINE partial partial_of(input_type element) { return (long2)(element & UINT_MAX, element >> 32); }

#else

#if WIDE_SUMS
#define PARTIAL long
#else
#define PARTIAL int
#endif
typedef PARTIAL partial;
#define EMPTY_PARTIAL ((partial)0)
INLINE partial partial_of(input_type element) { return element; }

#endif

INLINE partial combined(partial one, partial other) {
#if MODE == MAXIMUM && INPUT_IS_FLOAT && PTX && !ARGMAX
  return maximum_f32(one, other);
#elif MODE == MAXIMUM
  return one > other ? one : other;
#else
  return one + other;
#endif
}

// `carry_at` and `add_carried` for partial results. They act only with LONG_SUMS, where a partial is a float.
INLINE void carry_partials(index_t term, float* carried, partial* sums, int count) {
  carry_at(term, carried, (float*)sums, count);
}
INLINE void add_carried_partials(const float* carried, partial* sums, int count) {
  add_carried(carried, (float*)sums, count);
}

// The element that changes no result.
INLINE input_type neutral_element(void) {
#if MODE == MAXIMUM
  return element_of(EMPTY_PARTIAL);
#else
  return 0;
#endif
}
