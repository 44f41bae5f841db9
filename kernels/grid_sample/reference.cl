// Sampling at a grid for every type and layout: one item for each stored position of the output.

#include "grid_sample/reference_arguments.h"
#include "grid_sample/sample.cl"

KERNEL void grid_sample_reference(grid_sample_reference_arguments arguments, const epilogue_state* fused) {
  const grid_sample_tensors given = arguments.tensors;
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    index_t offsets[POINT_TAPS];
    float weights[POINT_TAPS];
    const grid_point point = point_for(&given, at);
    find_taps(&given, &point, at, offsets, weights);
    sample_run(&result, given.input, offsets, weights, fused, at, 1, 1);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
