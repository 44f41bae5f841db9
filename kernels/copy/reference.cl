// Reorder, permute and convert for every layout: one item for each stored position of the output.

#include "common/transfer.cl"
#include "copy/reference_arguments.h"

KERNEL void copy_reference(copy_reference_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    const coordinate from = {component(at, given.output_axis.b), component(at, given.output_axis.f),
                             component(at, given.output_axis.w), component(at, given.output_axis.z),
                             component(at, given.output_axis.y), component(at, given.output_axis.x)};
    result = transfer(fused, given.input[input_offset(given.input_view, from)], (int)given.shift, at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
