// How a kernel applies its epilogue. Its last parameter is `const epilogue_state* fused`, which it passes to
// the functions here.
//
// They read operands at the coordinate that they are given, so that must be an element of the output, never a
// position in a block tail.
//
// HAS_EPILOGUE       there are steps
// HAS_INTEGER_STEPS  the first steps give integers too large for f32, so they run in 64 bits
// HAS_FLOAT_STEPS    other steps follow those
#pragma once

#include "common/integer_steps.cl"
#include "common/output.cl"
#include "common/steps.cl"

// The operands. plan/epilogue_text.hpp generates this struct and the next two functions, after the kernel.
typedef struct epilogue_state epilogue_state;

INLINE long integer_steps(const epilogue_state* fused, long value, coordinate at, bool* overflowed);

// The steps after the integer steps or, `from_start`, all of them.
INLINE void float_steps(const epilogue_state* fused, float* values, int count, coordinate first, int axis,
                        bool from_start);

// A run of a list, which starts at a multiple of `count`, a constant.
INLINE void read_list(float* values, int count, const global float* from) {
  uint words[LONGEST_RUN];
  load_words(words, from, 4 * count, access_bytes(4 * count, 4 * count));
#pragma unroll
  for (int lane = 0; lane < count; ++lane) values[lane] = as_float(words[lane]);
}

// Transforms `count` floats (a constant, at most LONGEST_RUN) that follow one another along `axis`.
INLINE void epilogue_run(const epilogue_state* fused, float* values, int count, coordinate first, int axis) {
  float_steps(fused, values, count, first, axis, true);
}

INLINE float epilogue(const epilogue_state* fused, float value, coordinate at) {
  epilogue_run(fused, &value, 1, at, AXIS_X);
  return value;
}

// The values of `rounding`: how a float becomes an integer.
enum { HALF_TO_EVEN, HALF_AWAY_FROM_ZERO, TOWARD_ZERO };

INLINE output_type rounded_output(float value, int rounding) {
  if (output_is_float || output_is_boolean || rounding == HALF_TO_EVEN) return output_from_float(value);
  return output_from_float(rounding == HALF_AWAY_FROM_ZERO ? round(value) : trunc(value));
}

// For an integer output that keeps the low bits of what does not fit.
INLINE output_type wrapped_output(long value) { return output_is_boolean ? value != 0 : (output_type)value; }

// An operator's integer result. If it has `overflowed` 64 bits, `exact` is saturated.
typedef struct {
  long exact;
  float approximate;
  int overflowed;
} integer_result;

INLINE integer_result exactly(long value) { return (integer_result){value, (float)value, false}; }

// The output element for an integer. Where a float goes on from a value that has overflowed, all steps are
// taken again in f32.
INLINE output_type finish_integer(const epilogue_state* fused, integer_result result, int rounding,
                                  coordinate at) {
  bool overflowed = result.overflowed;
  const long exact = integer_steps(fused, result.exact, at, &overflowed);
  if (!HAS_FLOAT_STEPS && !(output_is_float && overflowed)) return output_from_integer(exact);
  float value = overflowed ? result.approximate : (float)exact;
  float_steps(fused, &value, 1, at, AXIS_X, overflowed);
  return rounded_output(value, rounding);
}
