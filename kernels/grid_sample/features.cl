// Sampling at a grid in layouts without blocks. An item finds the taps of one point, and uses them for
// several features.
//
// ITEM_FEATURES  the features that an item takes
// RUN_LENGTH     the features that it reads and writes together; 1 unless they are innermost on both sides
// ALIGNMENT      each run starts at a multiple of so many elements

#include "common/walk.cl"
#include "grid_sample/features_arguments.h"
#include "grid_sample/sample.cl"

KERNEL void grid_sample_features(grid_sample_features_arguments arguments, const epilogue_state* fused) {
  const grid_sample_tensors given = arguments.tensors;
  coordinate at;
  if (!walk_to(arguments.order, item_index(), &at)) return;
  index_t offsets[POINT_TAPS];
  float weights[POINT_TAPS];
  const grid_point point = point_for(&given, at);
  find_taps(&given, &point, at, offsets, weights);

  const global input_type* from = given.input;
  global output_type* to = given.output + output_offset(given.output_view, at);
  const index_t end = min(at.f + ITEM_FEATURES, given.output_view.extent.f);
  output_type results[RUN_LENGTH];
  for (; RUN_LENGTH > 1 && at.f + RUN_LENGTH <= end; at.f += RUN_LENGTH) {
    sample_run(results, from, offsets, weights, fused, at, RUN_LENGTH, ALIGNMENT);
    output_store_run(to, results, RUN_LENGTH, ALIGNMENT);
    from += RUN_LENGTH, to += RUN_LENGTH;
  }
  for (; at.f < end; ++at.f) {
    sample_run(results, from, offsets, weights, fused, at, 1, 1);
    *to = results[0];
    from += given.input_view.strides.stride.f, to += given.output_view.strides.stride.f;
  }
}
