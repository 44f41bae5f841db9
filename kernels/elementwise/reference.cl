// Two tensors, each broadcast to the output, in any types and layouts: one item for each stored position.
//
// FUNCTION  one of those below
// WRAPS     an integer result keeps its low bits

#include "common/epilogue.cl"
#include "elementwise/reference_arguments.h"

enum { SUM, DIFFERENCE, PRODUCT, QUOTIENT, MINIMUM, MAXIMUM };

INLINE coordinate position_in(view tensor, coordinate at) {
  int varying_axes = 0;
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis)
    varying_axes |= (component(tensor.extent, axis) != 1) << axis;
  return broadcast(at, varying_axes);
}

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
    default:
      return step_max(a, b);
  }
}

// The divisors 0 and -1 would trap on a CPU.
INLINE long combine_integers(long a, long b, bool* overflowed) {
  switch (FUNCTION) {
    case SUM:
      return integer_add(a, b, overflowed);
    case DIFFERENCE:
      return integer_subtract(a, b, overflowed);
    case PRODUCT:
      return integer_multiply(a, b, overflowed);
    case QUOTIENT:
      return b == 0 ? 0 : b == -1 ? integer_negative(a, overflowed) : a / b;
    case MINIMUM:
      return min(a, b);
    default:
      return max(a, b);
  }
}

// Of a result that has overflowed. The only such quotient has a divisor of -1.
INLINE ulong low_bits(ulong a, ulong b) {
  return FUNCTION == SUM ? a + b : FUNCTION == DIFFERENCE ? a - b : a * b;
}

INLINE output_type combined(const epilogue_state* fused, left_type a, right_type b, coordinate at) {
  const float approximate = combine_floats(left_to_float(a), right_to_float(b));
  const bool keeps_fractions = FUNCTION == QUOTIENT && (output_is_float || HAS_EPILOGUE);
  if (left_is_float || right_is_float || keeps_fractions)
    return output_from_float(epilogue(fused, approximate, at));
  bool overflowed = false;
  const long exact = combine_integers(a, b, &overflowed);
  if (WRAPS) return (output_type)(overflowed ? low_bits((long)a, (long)b) : (ulong)exact);
  return finish_integer(fused, (integer_result){exact, approximate, overflowed}, HALF_TO_EVEN, at);
}

KERNEL void elementwise_reference(elementwise_reference_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    result = combined(fused, given.left[left_offset(given.left_view, position_in(given.left_view, at))],
                      given.right[right_offset(given.right_view, position_in(given.right_view, at))], at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
