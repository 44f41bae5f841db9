// Two tensors, each broadcast to the output, in any types and layouts: one item for each stored position.

// The values of FUNCTION.
enum { SUM, DIFFERENCE, PRODUCT, QUOTIENT, MINIMUM, MAXIMUM };

INLINE coordinate broadcast(view tensor, coordinate at) {
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    if (component(tensor.extent, axis) == 1) at = advanced(at, axis, -component(at, axis));
  }
  return at;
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

// Unsigned arithmetic wraps where signed would be undefined; and two divisors would trap on a CPU.
INLINE long combine_integers(long a, long b) {
  switch (FUNCTION) {
    case SUM:
      return (ulong)a + (ulong)b;
    case DIFFERENCE:
      return (ulong)a - (ulong)b;
    case PRODUCT:
      return (ulong)a * (ulong)b;
    case QUOTIENT:
      return b == 0 ? 0 : b == -1 ? (long)(0 - (ulong)a) : a / b;
    case MINIMUM:
      return min(a, b);
    default:
      return max(a, b);
  }
}

KERNEL void elementwise_reference(const global left_type* restrict left, view left_view,
                                  const global right_type* restrict right, view right_view,
                                  global output_type* restrict output, view output_view EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(output_view, at)) {
    const left_type a = left[left_offset(left_view, broadcast(left_view, at))];
    const right_type b = right[right_offset(right_view, broadcast(right_view, at))];
    if (left_is_float || right_is_float || output_is_float || HAS_EPILOGUE) {
      result = output_from_float(epilogue(&fused, combine_floats(left_to_float(a), right_to_float(b)), at));
    } else {
      result = (output_type)combine_integers(a, b);
    }
  }
  output[output_offset(output_view, at)] = result;
}
