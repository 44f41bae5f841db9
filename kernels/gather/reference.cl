// Gather for every type and layout: one item for each stored position of the output.

#include "gather/reference_arguments.h"
#include "gather/source.cl"

KERNEL void gather_reference(gather_reference_arguments arguments, const epilogue_state* fused) {
  const gather_tensors given = arguments.tensors;
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;
  given.output[output_offset(given.output_view, at)] =
      is_element(given.output_view, at) ? picked_element(&given, fused, at) : 0;
}
