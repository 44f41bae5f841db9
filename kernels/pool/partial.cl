// The maximum or the sum of part of a window, and the way from there to an output element. Partial results
// combine in any order, so kernels are free to share them between windows.
//
// WIDE_SUMS  an integer sum needs more than 32 bits
// LONG_SUMS  a float sum must be carried, as in common/sums.cl
// PACKED     maxima keep the width of their elements, so that a CPU's vectors hold more of them
// PTX        NVIDIA's instructions are available
// ARGMAX     a maximum carries its position
//
// Where there are vectors of partial results, PARTIAL names their scalar type.

#define INPUT_BYTES JOIN(INPUT_TYPE, _bytes)

#if ARGMAX

// The value's rank is in the high half, with both zeros alike and all NaNs on top. The low half is the
// complement of the position, so that the first of equal values wins.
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

// `carry_at` and `add_carried` for partial results, which are floats wherever those do anything.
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

// What an average divides by. Kernels make one for each axis, and multiply them for each window.
typedef struct {
  int count;
  float value, reciprocal;
} divisor;

INLINE divisor divisor_of(index_t counted) {
  const int count = max((int)counted, 1);
  const divisor made = {count, (float)count, quick_reciprocal((float)count)};
  return made;
}

INLINE divisor product(divisor one, divisor other) {
  const divisor made = {one.count * other.count, one.value * other.value, one.reciprocal * other.reciprocal};
  return made;
}

#if MODE != MAXIMUM

INLINE float sum_to_float(partial sum) {
#if INPUT_BYTES == 8
  return (float)(sum.y + (sum.x >> 32) + (sum.x >> 31 & 1)) * 0x1p32f + (float)(int)sum.x;
#else
  return (float)sum;
#endif
}

// A reciprocal in two parts makes the product as good as a division. The first is a little too small, so
// that the second is positive and an infinite sum stays infinite.
INLINE float mean(partial sum, divisor by) {
  const float high = by.reciprocal * (1.0f - 0x1p-20f), low = fma(-high, by.value, 1.0f) * by.reciprocal;
  const float total = sum_to_float(sum);
  return fma(total, high, total * low);
}

#endif

#if MODE != MAXIMUM && !INPUT_IS_FLOAT

// The exact quotient, rounded half to even: an estimate that is off by less than one, and its remainder.
INLINE input_type integer_mean(partial sum, divisor by) {
#if INPUT_BYTES == 8
  const long high = sum.y / by.count - (sum.y % by.count < 0);
  const ulong low = ((ulong)(sum.y - high * by.count) << 32) + (ulong)sum.x;
  const long estimate = (long)(((ulong)high << 32) + low / by.count), twice_left = 2 * (long)(low % by.count);
#elif WIDE_SUMS
  const long estimate = sum / by.count, twice_left = 2 * (sum % by.count);
#else
  const int estimate = as_int((float)sum * by.reciprocal + ROUNDING_BIAS) - as_int(ROUNDING_BIAS);
  const int twice_left = 2 * (sum - estimate * by.count);
#endif
  const int odd = (int)estimate & 1;
  return (input_type)(estimate + (twice_left + odd > by.count) - (twice_left - odd < -by.count));
}

#endif

// Finishes `count` windows that follow one another along `axis` of the output, as for epilogue_run.
INLINE void finish_run(const epilogue_state* fused, output_type* to, const partial* from, const divisor* by,
                       int count, coordinate first, int axis) {
#if MODE == MAXIMUM || (!INPUT_IS_FLOAT && !OUTPUT_IS_FLOAT && !HAS_EPILOGUE)
  input_type elements[LONGEST_RUN];
#pragma unroll
  for (int lane = 0; lane < count; ++lane) {
#if MODE == MAXIMUM
    elements[lane] = element_of(from[lane]);
#else
    elements[lane] = integer_mean(from[lane], by[lane]);
#endif
  }
  transfer_run(fused, to, elements, count, 0, first, axis);
#else
  float values[LONGEST_RUN];
#pragma unroll
  for (int lane = 0; lane < count; ++lane) values[lane] = mean(from[lane], by[lane]);
  epilogue_run(fused, values, count, first, axis);
#pragma unroll
  for (int lane = 0; lane < count; ++lane) to[lane] = output_from_float(values[lane]);
#endif
}

INLINE output_type finished(const epilogue_state* fused, partial whole, divisor by, coordinate at) {
  output_type result;
  finish_run(fused, &result, &whole, &by, 1, at, AXIS_X);
  return result;
}

// finish_run for features that share a divisor, of which only the first `elements` exist. The rest become
// zeros.
INLINE void finish_features(const epilogue_state* fused, output_type* to, const partial* from, divisor by,
                            int count, int elements, coordinate first) {
  divisor each[LONGEST_RUN];
#pragma unroll
  for (int lane = 0; lane < count; ++lane) each[lane] = by;
  if (elements >= count) {
    finish_run(fused, to, from, each, count, first, AXIS_F);
    return;
  }
#pragma unroll
  for (int lane = 0; lane < count; ++lane) {
    to[lane] = lane < elements ? finished(fused, from[lane], by, advanced(first, AXIS_F, lane)) : 0;
  }
}
