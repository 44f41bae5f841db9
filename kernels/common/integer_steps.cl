// The steps that turn integers into integers, in 64 bits. core/integer_steps.hpp says when they are used.
// A result beyond 64 bits saturates, and sets *overflowed.
#pragma once

#include "common/index.cl"

INLINE long saturated(long low_bits, bool fits, bool is_negative, bool* overflowed) {
  *overflowed |= !fits;
  return fits ? low_bits : is_negative ? LONG_MIN : LONG_MAX;
}

INLINE long integer_add(long value, long addend, bool* overflowed) {
  const long sum = (long)((ulong)value + (ulong)addend);
  return saturated(sum, ((value ^ sum) & (addend ^ sum)) >= 0, value < 0, overflowed);
}

INLINE long integer_subtract(long value, long subtrahend, bool* overflowed) {
  const long difference = (long)((ulong)value - (ulong)subtrahend);
  return saturated(difference, ((value ^ subtrahend) & (value ^ difference)) >= 0, value < 0, overflowed);
}

INLINE long integer_subtract_from(long value, long minuend, bool* overflowed) {
  return integer_subtract(minuend, value, overflowed);
}

// Works in 128 bits, so only the sum has to fit.
INLINE long integer_affine(long value, long slope, long intercept, bool* overflowed) {
  const ulong low = (ulong)value * (ulong)slope + (ulong)intercept;
  const long high = mul_hi(value, slope) + (intercept >> 63) + (low < (ulong)intercept);
  return saturated((long)low, high == (long)low >> 63, high < 0, overflowed);
}

INLINE long integer_multiply(long value, long factor, bool* overflowed) {
  return integer_affine(value, factor, 0, overflowed);
}

INLINE long integer_dequantize(long value, long scale, long zero_point, bool* overflowed) {
  return integer_multiply(integer_subtract(value, zero_point, overflowed), scale, overflowed);
}

INLINE long integer_leaky_relu(long value, long slope, bool* overflowed) {
  return integer_multiply(value, value < 0 ? slope : 1, overflowed);
}

INLINE long integer_square(long value, bool* overflowed) {
  return integer_multiply(value, value, overflowed);
}
INLINE long integer_negative(long value, bool* overflowed) { return integer_subtract(0, value, overflowed); }
INLINE long integer_abs(long value, bool* overflowed) {
  return value < 0 ? integer_negative(value, overflowed) : value;
}

INLINE long integer_min(long value, long other, bool* overflowed) { return value < other ? value : other; }
INLINE long integer_max(long value, long other, bool* overflowed) { return value > other ? value : other; }
INLINE long integer_relu(long value, bool* overflowed) { return integer_max(value, 0, overflowed); }
INLINE long integer_clamp(long value, long lowest, long highest, bool* overflowed) {
  return integer_min(integer_max(value, lowest, overflowed), highest, overflowed);
}

INLINE long integer_sign(long value, bool* overflowed) { return integer_clamp(value, -1, 1, overflowed); }
INLINE long integer_logical_not(long value, bool* overflowed) { return value == 0; }

INLINE long integer_floor(long value, bool* overflowed) { return value; }
INLINE long integer_ceil(long value, bool* overflowed) { return value; }
INLINE long integer_round_half_to_even(long value, bool* overflowed) { return value; }
INLINE long integer_round_half_away_from_zero(long value, bool* overflowed) { return value; }
