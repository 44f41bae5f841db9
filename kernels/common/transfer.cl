// Turns an input element into an output element, for operators that move values without computing on them.
// Integers stay exact as far as the epilogue allows. Without one, equal types keep their bits.
//
// SAME_TYPE  the input and the output have one type
// SATURATE   integers clamp to the output's range (1), or keep their low bits (0)
// SHIFT      the direction of `shift`: 1 multiplies by 2^shift, -1 divides, 0 ignores it
// ROUNDING   from float to integer, as in epilogue.cl
#pragma once

#include "common/epilogue.cl"
#include "common/input.cl"

#define INPUT_IS_FLOAT JOIN(INPUT_TYPE, _is_float)
#define OUTPUT_IS_FLOAT JOIN(OUTPUT_TYPE, _is_float)

#if !INPUT_IS_FLOAT && !OUTPUT_IS_FLOAT

#if JOIN(INPUT_TYPE, _exceeds_int) || JOIN(OUTPUT_TYPE, _exceeds_int)
typedef long exact_type;
typedef ulong exact_bits;
#else
typedef int exact_type;
typedef uint exact_bits;
#endif

INLINE output_type integer_to_integer(input_type element, int shift) {
  const exact_type lowest = JOIN(OUTPUT_TYPE, _lowest), highest = JOIN(OUTPUT_TYPE, _highest);
  const exact_type value = SHIFT < 0 ? (exact_type)element >> shift : element;
  if (output_is_boolean) return value != 0;
  const int up = SHIFT > 0 ? shift : 0;
  const output_type low_bits = (output_type)((exact_bits)value << up);
  if (!SATURATE) return low_bits;
  // The bounds are shifted down, toward zero, since shifting the value up could overflow.
  const exact_type least = (lowest + (exact_type)(((exact_bits)1 << up) - 1)) >> up;
  return value > highest >> up ? (output_type)highest : value < least ? (output_type)lowest : low_bits;
}

#endif

INLINE float element_to_float(input_type element) {
  const bool rounds_twice = !input_is_float && input_bytes >= 4 && output_is_float && output_bytes == 2;
  return rounds_twice && !HAS_EPILOGUE ? sticky_float(element) : input_to_float(element);
}

// The value that the epilogue starts from. Between integers, shifting down rounds down here too.
INLINE float shifted_value(input_type element, int shift) {
#if !INPUT_IS_FLOAT && !OUTPUT_IS_FLOAT && SHIFT < 0
  return (float)((exact_type)element >> shift);
#else
  return SHIFT == 0 ? element_to_float(element)
                    : element_to_float(element) * as_float((127 + SHIFT * shift) << 23);
#endif
}

// The same for an epilogue with integer steps.
INLINE integer_result shifted_integer(input_type element, int shift) {
  if (SHIFT <= 0) return exactly((long)element >> (SHIFT < 0 ? shift : 0));
  // 2^63 is no long, so the factor comes in two parts.
  bool overflowed = false;
  const long part = integer_multiply(element, 1L << shift / 2, &overflowed);
  const long exact = integer_multiply(part, 1L << (shift - shift / 2), &overflowed);
  return (integer_result){exact, shifted_value(element, shift), overflowed};
}

// The whole transfer when there is no epilogue.
INLINE output_type converted(input_type element, int shift) {
#if !INPUT_IS_FLOAT && !OUTPUT_IS_FLOAT
  return integer_to_integer(element, shift);
#else
  return SAME_TYPE && SHIFT == 0 ? (output_type)element
                                 : rounded_output(shifted_value(element, shift), ROUNDING);
#endif
}

INLINE output_type transfer(const epilogue_state* fused, input_type element, int shift, coordinate at) {
  if (!HAS_EPILOGUE) return converted(element, shift);
  if (HAS_INTEGER_STEPS) return finish_integer(fused, shifted_integer(element, shift), ROUNDING, at);
  return rounded_output(epilogue(fused, shifted_value(element, shift), at), ROUNDING);
}

// `count` elements that follow one another along `axis` of the output, as for epilogue_run.
INLINE void transfer_run(const epilogue_state* fused, output_type* to, const input_type* from, int count,
                         int shift, coordinate first, int axis) {
  if (!HAS_EPILOGUE || HAS_INTEGER_STEPS) {
#pragma unroll
    for (int lane = 0; lane < count; ++lane)
      to[lane] = transfer(fused, from[lane], shift, advanced(first, axis, lane));
    return;
  }
  float values[LONGEST_RUN];
#pragma unroll
  for (int lane = 0; lane < count; ++lane) values[lane] = shifted_value(from[lane], shift);
  epilogue_run(fused, values, count, first, axis);
#pragma unroll
  for (int lane = 0; lane < count; ++lane) to[lane] = rounded_output(values[lane], ROUNDING);
}
