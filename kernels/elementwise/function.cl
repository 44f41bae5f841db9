// From the elements of the inputs to that of the output. `binary` in ops/elementwise/operator.hpp has the
// contracts.
//
// FUNCTION  one of those below
// WRAPS     an integer result keeps its low bits
#pragma once

#include "common/epilogue.cl"
#include "elementwise/operands.h"

enum {
  SUM,
  DIFFERENCE,
  PRODUCT,
  QUOTIENT,
  MINIMUM,
  MAXIMUM,
  POWER,
  REMAINDER,
  MODULO,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_EQUAL,
  GREATER,
  GREATER_EQUAL,
  LOGICAL_AND,
  LOGICAL_OR,
  LOGICAL_XOR,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  WHERE
};

// The functions that give 1 or 0, for floats and integers alike.
#define TRUTH_OF(a, b)                                \
  (FUNCTION == EQUAL           ? (a) == (b)           \
   : FUNCTION == NOT_EQUAL     ? (a) != (b)           \
   : FUNCTION == LESS          ? (a) < (b)            \
   : FUNCTION == LESS_EQUAL    ? (a) <= (b)           \
   : FUNCTION == GREATER       ? (a) > (b)            \
   : FUNCTION == GREATER_EQUAL ? (a) >= (b)           \
   : FUNCTION == LOGICAL_AND   ? (a) != 0 && (b) != 0 \
   : FUNCTION == LOGICAL_OR    ? (a) != 0 || (b) != 0 \
                               : ((a) != 0) != ((b) != 0))

INLINE float float_modulo(float a, float b) {
  const float left = fmod(a, b);
  return left == 0.0f ? copysign(0.0f, b) : (left < 0.0f) != (b < 0.0f) ? left + b : left;
}

// It also stands in for an integer result that has overflowed.
INLINE float combine_floats(float a, float b) {
  switch (FUNCTION) {
    case SUM:
      return step_add(a, b);
    case DIFFERENCE:
      return step_subtract(a, b);
    case PRODUCT:
      return step_multiply(a, b);
    case QUOTIENT:
      return step_divide(a, b);
    case MINIMUM:
      return step_min(a, b);
    case POWER:
      return step_pow(a, b);
    case REMAINDER:
      return fmod(a, b);
    case MODULO:
      return float_modulo(a, b);
    case SHIFT_LEFT:
      return a * exp2(b < 0.0f ? INFINITY : b);
    default:
      return step_max(a, b);
  }
}

// These two serve the functions that can overflow. If the result WRAPS, they keep its low bits.

INLINE long product_of(long a, long b, bool* overflowed) {
  return WRAPS ? (long)((ulong)a * (ulong)b) : integer_multiply(a, b, overflowed);
}

INLINE long shifted_left(long a, ulong count, bool* overflowed) {
  const long low_bits = count < 64 ? (long)((ulong)a << count) : 0;
  return saturated(low_bits, WRAPS || low_bits >> min(count, 63UL) == a, a < 0, overflowed);
}

INLINE long integer_power(long base, long exponent, bool* overflowed) {
  if (exponent < 0) return base != 1 && base != -1 ? 0 : exponent & 1 ? base : 1;
  long power = exponent & 1 ? base : 1;
  while ((exponent >>= 1) != 0) {
    base = product_of(base, base, overflowed);
    if (exponent & 1) power = product_of(power, base, overflowed);
  }
  return power;
}

// The divisors 0 and -1 would trap on a CPU.
INLINE long combine_integers(long a, long b, bool* overflowed) {
  const long divisor = b == 0 || b == -1 ? 1 : b, left = a % divisor;
  switch (FUNCTION) {
    case SUM:
      return WRAPS ? (long)((ulong)a + (ulong)b) : integer_add(a, b, overflowed);
    case DIFFERENCE:
      return WRAPS ? (long)((ulong)a - (ulong)b) : integer_subtract(a, b, overflowed);
    case PRODUCT:
      return product_of(a, b, overflowed);
    case QUOTIENT:
      return b == 0 || b == -1 ? product_of(a, b, overflowed) : a / divisor;
    case MINIMUM:
      return min(a, b);
    case MAXIMUM:
      return max(a, b);
    case POWER:
      return integer_power(a, b, overflowed);
    case REMAINDER:
      return left;
    case MODULO:
      return left != 0 && (left < 0) != (b < 0) ? left + b : left;
    case BIT_AND:
      return a & b;
    case BIT_OR:
      return a | b;
    case BIT_XOR:
      return a ^ b;
    case SHIFT_LEFT:
      return shifted_left(a, (ulong)b, overflowed);
    default:
      return a >> min((ulong)b, 63UL);
  }
}

// What `reorder` makes of an element of the input called `role`.
#define MOVED(role, TYPE, element)                                                        \
  (!HAS_EPILOGUE && role##_is_float && output_is_float && role##_bytes == output_bytes && \
           JOIN(TYPE, _is_half) == JOIN(OUTPUT_TYPE, _is_half)                            \
       ? (output_type)(element)                                                           \
   : role##_is_float ? output_from_float(epilogue(fused, role##_to_float(element), at))   \
                     : finish_integer(fused, exactly((long)(element)), HALF_TO_EVEN, at))

// Only WHERE reads `condition`.
INLINE output_type combined(const epilogue_state* fused, bool condition, left_type a, right_type b,
                            coordinate at) {
  if (FUNCTION == WHERE) return condition ? MOVED(left, LEFT_TYPE, a) : MOVED(right, RIGHT_TYPE, b);
  const bool has_float = left_is_float || right_is_float;
  const float real_a = left_to_float(a), real_b = right_to_float(b);
  if (FUNCTION >= EQUAL && FUNCTION <= LOGICAL_XOR) {
    const bool truth =
        has_float ? TRUTH_OF(for_comparing(real_a), for_comparing(real_b)) : TRUTH_OF((long)a, (long)b);
    return finish_integer(fused, exactly(truth), HALF_TO_EVEN, at);
  }
  if (has_float || (FUNCTION == QUOTIENT && (output_is_float || HAS_EPILOGUE)))
    return output_from_float(epilogue(fused, combine_floats(real_a, real_b), at));
  bool overflowed = false;
  const long exact = combine_integers((long)a, (long)b, &overflowed);
  if (WRAPS) return wrapped_output(exact);
  // In f32 a large exponent is always even, so only the exact result knows the sign.
  const float approximate = overflowed ? copysign(combine_floats(real_a, real_b), (float)exact) : 0.0f;
  return finish_integer(fused, (integer_result){exact, approximate, overflowed}, HALF_TO_EVEN, at);
}
