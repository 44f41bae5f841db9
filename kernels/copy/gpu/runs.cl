// A copy whose two sides have the same innermost axis: an item moves one run along it by wide accesses.
//
// RUN_AXIS         that axis
// WIDTH            the elements in a run
// INPUT_ALIGNMENT  WIDTH, or 1 if the input's runs start anywhere

#include "common/read_ahead.cl"
#include "common/walk.cl"
#include "copy/gpu/runs_arguments.h"
#include "copy/merged.cl"

KERNEL void copy_runs(copy_runs_arguments given, const epilogue_state* fused) {
  read_ahead(given.input, given.stream);
  coordinate at;
  if (!walk_to(given.order, item_index(), &at)) return;
  const global input_type* from = given.input + source_of(given.copy, at);
  global output_type* to = given.output + target_of(given.copy, at);
  input_type run[WIDTH];
  output_type results[WIDTH];

  const int elements = lanes_in(given.copy.extent, at, RUN_AXIS, WIDTH);
  if (elements == WIDTH) {
    input_load_run(run, from, WIDTH, INPUT_ALIGNMENT);
    transfer_run(fused, results, run, WIDTH, (int)given.copy.shift, at, RUN_AXIS);
    output_store_run(to, results, WIDTH, WIDTH);
    return;
  }

  // The end of a row, or a block tail.
  const int stored = lanes_in(given.copy.stored, at, RUN_AXIS, WIDTH);
  if (TAILS && stored == WIDTH) {
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) run[lane] = lane < elements ? from[lane] : 0;
    transfer_part(fused, results, run, WIDTH, min(elements, WIDTH - 1), (int)given.copy.shift, at, RUN_AXIS);
    output_store_run(to, results, WIDTH, WIDTH);
    return;
  }
#pragma unroll 1
  for (int lane = 0; lane < stored; ++lane) {
    to[lane] = lane < elements
                   ? transfer(fused, from[lane], (int)given.copy.shift, advanced(at, RUN_AXIS, lane))
                   : 0;
  }
}
