// Adds up the parts of the sums that tiled.cl has split, and finishes them. `input` holds them along its
// batch axis: part p of batch item b is at b * parts + p. An item takes one run of features of one pixel.

#include "convolution/gpu/join_arguments.h"
#include "convolution/product.cl"
#include "convolution/runs.cl"

KERNEL void convolution_join(convolution_join_arguments given, const epilogue_state* fused) {
  const view input_view = given.input_view, output_view = given.output_view;
  const convolution_grid grid = given.grid;
  index_t number = item_index();
  const index_t feature = take_digit(&number, given.runs) * RUN_LENGTH;
  coordinate at = pixel_at(number, &grid);
  if (at.b >= output_view.extent.b) return;
  at.f = feature;

  const index_t room = output_view.extent.f - feature;
  sum_type sums[RUN_LENGTH] = {0};
  coordinate source = at;
#pragma unroll 4
  for (index_t part = 0; part < given.parts; ++part) {
    source.b = at.b * given.parts + part;
    input_type run[RUN_LENGTH];
    read_run(run, given.input + input_offset(input_view, source), WHOLE_RUNS ? RUN_LENGTH : room);
#pragma unroll
    for (int i = 0; i < RUN_LENGTH; ++i) sums[i] += run[i];
  }
  finish_and_store_run(given.output, &output_view, fused, sums, at, room);
}
