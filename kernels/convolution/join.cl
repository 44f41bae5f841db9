// Adds up the parts of a split sum, which lie in successive batch items of `input`, and finishes it. An item
// takes one run of features.

KERNEL void join_parts(const global input_type* restrict input, view input_view,
                       global output_type* restrict output, view output_view, pixel_grid grid, divider runs,
                       index_t parts, const epilogue_state* fused) {
  index_t number = item_index();
  const index_t feature = take_digit(&number, runs) * RUN_LENGTH;
  coordinate at = pixel_at(number, &grid);
  if (at.b >= output_view.extent.b) return;
  at.f = feature;

  const index_t room = output_view.extent.f - feature;
  sum_type sums[RUN_LENGTH] = {0};
  coordinate source = at;
#pragma unroll 4
  for (index_t part = 0; part < parts; ++part) {
    source.b = at.b * parts + part;
    input_type run[RUN_LENGTH];
    read_run(run, input + input_offset(input_view, source), WHOLE_RUNS ? RUN_LENGTH : room);
#pragma unroll
    for (int i = 0; i < RUN_LENGTH; ++i) sums[i] += run[i];
  }
  finish_and_store_run(output, &output_view, fused, sums, at, room);
}
