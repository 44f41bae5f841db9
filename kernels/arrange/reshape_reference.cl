// Reshape for every layout: the two tensors agree on each element's number in logical order.

#include "arrange/reshape_reference_arguments.h"
#include "common/transfer.cl"

KERNEL void reshape_reference(reshape_reference_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    index_t number = 0;
#pragma unroll
    for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
      number = number * component(given.output_view.extent, axis) + component(at, axis);
    }
    coordinate from = {0};
#pragma unroll
    for (int axis = AXIS_X; axis >= AXIS_B; --axis) {
      from = advanced(from, axis, number % component(given.input_view.extent, axis));
      number /= component(given.input_view.extent, axis);
    }
    result = transfer(fused, given.input[input_offset(given.input_view, from)], 0, at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
