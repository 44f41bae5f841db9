// A copy whose two sides have the same innermost axis: an item moves one run along it by wide accesses.
//
// RUN_AXIS         that axis
// WIDTH            the elements in a run
// INPUT_ALIGNMENT  WIDTH, or 1 if the input's runs start anywhere

KERNEL void copy_runs(const global input_type* restrict input, global output_type* restrict output,
                      merged_copy copy, walk order, input_stream stream EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  read_ahead(input, stream);
  coordinate at;
  if (!walk_to(order, item_index(), &at)) return;
  const global input_type* from = input + source_of(copy, at);
  global output_type* to = output + target_of(copy, at);
  input_type run[WIDTH];
  output_type results[WIDTH];

  const int elements = lanes_in(copy.extent, at, RUN_AXIS, WIDTH);
  if (elements == WIDTH) {
    input_load_run(run, from, WIDTH, INPUT_ALIGNMENT);
    transfer_run(&fused, results, run, WIDTH, (int)copy.shift, at, RUN_AXIS);
    output_store_run(to, results, WIDTH, WIDTH);
    return;
  }

  // The end of a row, or a block tail.
  const int stored = lanes_in(copy.stored, at, RUN_AXIS, WIDTH);
  if (OUTPUT_INNER_BLOCK > 1 && stored == WIDTH) {
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) run[lane] = lane < elements ? from[lane] : 0;
    transfer_part(&fused, results, run, WIDTH, min(elements, WIDTH - 1), (int)copy.shift, at, RUN_AXIS);
    output_store_run(to, results, WIDTH, WIDTH);
    return;
  }
#pragma unroll 1
  for (int lane = 0; lane < stored; ++lane) {
    to[lane] =
        lane < elements ? transfer(&fused, from[lane], (int)copy.shift, advanced(at, RUN_AXIS, lane)) : 0;
  }
}
