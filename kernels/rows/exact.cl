// The functions that give integers, without rounding. A result beyond 64 bits saturates.
#pragma once

#include "common/epilogue.cl"
#include "common/order.cl"
#include "rows/statistics.cl"

// A sum has 128 bits, so only the whole of it has to fit. A product has its size in `low`, and its sign in
// `high`. The functions that choose have the best key in `low`, and their result in `high`.
typedef struct {
  ulong low;
  long high;
} exact_total;

INLINE exact_total exact_nothing(void) {
#if !JOIN(INPUT_TYPE, _is_float)
  if (FUNCTION == MAXIMUM) return (exact_total){0, JOIN(INPUT_TYPE, _lowest)};
  if (FUNCTION == MINIMUM) return (exact_total){0, JOIN(INPUT_TYPE, _highest)};
#endif
  return (exact_total){FUNCTION == PRODUCT, 0};
}

INLINE ulong capped_product(ulong one, ulong other) {
  return mul_hi(one, other) != 0 ? ULONG_MAX : one * other;
}

INLINE exact_total with_element(exact_total sum, input_type element, index_t position) {
  if (TERMS >= KEEPS_VALUE) {
    const order_key own = key_of(element);
    const bool is_reversed =
        (FUNCTION == MINIMUM || FUNCTION == ARGMIN) && !(input_is_float && own == GREATEST_KEY);
    const order_key key = is_reversed ? ~own : own;
    return key > sum.low || (LAST_TIE && key == sum.low)
               ? (exact_total){key, PICKS ? position : (long)element}
               : sum;
  }
  const long value = (long)element;
  const ulong size = abs(value);
  if (FUNCTION == PRODUCT) return (exact_total){capped_product(sum.low, size), sum.high ^ value >> 63};
  const bool is_signed = FUNCTION == SUM || FUNCTION == MEAN;
  const ulong addend = is_signed ? (ulong)value : FUNCTION == L1_NORM ? size : capped_product(size, size);
  return (exact_total){sum.low + addend, sum.high + (sum.low + addend < addend) - (is_signed && value < 0)};
}

// Long division, rounded half to even. A mean lies between its elements, so the bits above 64 do not matter.
INLINE long exact_mean(exact_total sum, long count) {
  if (count == 0) return 0;
  long left = (sum.high % count + count) % count;
  ulong mean = 0;
  for (int bit = 63; bit >= 0; --bit) {
    left = 2 * left + (long)(sum.low >> bit & 1);
    mean = 2 * mean + (left >= count);
    if (left >= count) left -= count;
  }
  return (long)(mean + (2 * left + (long)(mean & 1) > count));
}

// `approximate` is the result in f32.
INLINE integer_result exact_result(exact_total sum, long count, float approximate) {
  if (TERMS >= KEEPS_VALUE) return exactly(sum.high);
  if (FUNCTION == MEAN) return exactly(exact_mean(sum, count));
  const long low_bits = (long)(FUNCTION == PRODUCT && sum.high < 0 ? -sum.low : sum.low);
  const bool fits = sum.high == low_bits >> 63 || (FUNCTION == PRODUCT && sum.low == 0);
  bool overflowed = false;
  const long exact = saturated(low_bits, fits, sum.high < 0, &overflowed);
  return overflowed ? (integer_result){exact, approximate, true} : exactly(exact);
}
