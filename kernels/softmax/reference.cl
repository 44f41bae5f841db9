// Softmax along AXIS, in any layout: one item for each line of stored positions along it.

#include "common/epilogue.cl"
#include "common/sums.cl"
#include "softmax/reference_arguments.h"

KERNEL void softmax_reference(softmax_reference_arguments given, const epilogue_state* fused) {
  const index_t stored = component(given.output_view.stored, AXIS);
  view lines = given.output_view;
  lines.stored = advanced(lines.stored, AXIS, 1 - stored);
  coordinate first;
  if (!output_stored_position(lines, item_index(), &first)) return;

  // Taking the largest off keeps exp from overflowing.
  const index_t length = is_element(given.output_view, first) ? component(given.output_view.extent, AXIS) : 0;
  float largest = -INFINITY, sum = 0, carried = 0;
  for (index_t each = 0; each < length; ++each) {
    largest = fmax(largest,
                   input_to_float(given.input[input_offset(given.input_view, advanced(first, AXIS, each))]));
  }
  for (index_t each = 0; each < length; ++each) {
    sum += exp(input_to_float(given.input[input_offset(given.input_view, advanced(first, AXIS, each))]) -
               largest);
    carry_at(each + 1, &carried, &sum, 1);
  }
  add_carried(&carried, &sum, 1);
  for (index_t each = 0; each < stored; ++each) {
    const coordinate at = advanced(first, AXIS, each);
    if (output_has_plane &&
        output_plane_position(given.output_view.strides, at) >= given.output_view.plane_end)
      break;
    output_type result = 0;
    if (each < length) {
      const float share =
          exp(input_to_float(given.input[input_offset(given.input_view, at)]) - largest) / sum;
      result = output_from_float(epilogue(fused, share, at));
    }
    given.output[output_offset(given.output_view, at)] = result;
  }
}
