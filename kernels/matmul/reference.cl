// The matrix product for every type and layout: one item for each stored position of the output.
//
// INTEGER_SUMS  both sides are integers

#include "common/epilogue.cl"
#include "matmul/reference_arguments.h"
#include "matmul/sides.cl"

// 192 bits hold any sum of products of two i64, so terms that cancel leave an exact result.
typedef struct {
  ulong low, middle;
  long high;
} wide_sum;

INLINE void add_product(wide_sum* sum, long left, long right) {
  const ulong low = (ulong)left * (ulong)right;
  sum->low += low;
  // The upper half of a product is at most 2^62, so the carry fits.
  const long middle = mul_hi(left, right) + (sum->low < low);
  sum->middle += (ulong)middle;
  sum->high += (middle >> 63) + (sum->middle < (ulong)middle);
}

INLINE integer_result narrowed(wide_sum sum) {
  const long low = (long)sum.low;
  if (sum.high == low >> 63 && (long)sum.middle == low >> 63) return exactly(low);
  // The digits of a negative sum are complemented, so that they do not cancel.
  const ulong sign = (ulong)(sum.high >> 63);
  const float upper = (float)((ulong)sum.high ^ sign) * 0x1p64f + (float)(sum.middle ^ sign);
  const float size = upper * 0x1p64f + (float)(sum.low ^ sign);
  return (integer_result){sign ? LONG_MIN : LONG_MAX, sign ? -size : size, true};
}

KERNEL void matmul_reference(matmul_reference_arguments arguments, const epilogue_state* fused) {
  const matmul_tensors given = arguments.tensors;
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;
  global output_type* result = given.output + output_offset(given.output_view, at);
  if (!is_element(given.output_view, at)) {
    *result = 0;
    return;
  }

  float sum = 0;
  wide_sum exact = {0, 0, 0};
  for (index_t term = 0; term < given.depth; ++term) {
    const input_type left = given.input[locate_left(&given, at, term)];
    const right_type right = given.right[locate_right(&given, at, term)];
    if (!INTEGER_SUMS) {
      sum +=
          (input_to_float(left) - given.left_zero_point) * (right_to_float(right) - given.right_zero_point);
    } else {
      add_product(&exact, (long)left - given.left_zero_point, (long)right - given.right_zero_point);
    }
  }
  *result = !INTEGER_SUMS ? output_from_float(epilogue(fused, sum, at))
                          : finish_integer(fused, narrowed(exact), HALF_TO_EVEN, at);
}
