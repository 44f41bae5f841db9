// Gather for every type and layout: one item for each stored position of the output.

#include "common/transfer.cl"
#include "gather/reference_arguments.h"
#include "gather/source.cl"

KERNEL void gather_reference(gather_reference_arguments arguments, const epilogue_state* fused) {
  const gather_tensors given = arguments.tensors;
  coordinate at, from;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    const bool is_valid = find_source(&given, at, &from);
    result = transfer(fused, is_valid ? given.input[input_offset(given.input_view, from)] : 0, 0, at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
