// Small windows: an item computes a short column of outputs, for WIDTH adjacent features, straight from
// global memory. Its neighbours' loads overlap its own, and the cache serves those.

KERNEL void pool_columns(const global input_type* restrict input, view input_view,
                         global output_type* restrict output, view output_view, pool_geometry given,
                         walk order
#if ARGMAX
                         ,
                         global argmax_type* restrict argmax, view argmax_view
#endif
                         ,
                         const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given);
  coordinate at;
  if (!walk_to(order, item_index(), &at) || room_in(output_view.stored, at, AXIS_Y) <= 0) return;

  // In a block tail the windows start past the input, so that nothing is loaded.
  const bool in_tail = OUTPUT_INNER_BLOCK > 1 && !is_element(output_view, at);
  const coordinate start = {at.b,
                            at.f,
                            0,
                            window_start(windows.z, at.z),
                            window_start(windows.y, at.y),
                            in_tail ? windows.x.input : window_start(windows.x, at.x)};
  partial results[ROWS * WIDTH];
  pool_column(results, input, input_view, windows, start, WINDOW_X);
  store_column(fused, output, output_view, windows, results, at);

#if ARGMAX
  const index_t volume = windows.z.input * windows.y.input * windows.x.input;
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    if (at.y + row >= windows.y.output) continue;
    const int position = (int)~(uint)results[row];
    argmax[argmax_offset(argmax_view, advanced(at, AXIS_Y, row))] =
        in_tail        ? 0
        : position < 0 ? -1
                       : (at.b * input_view.extent.f + at.f) * volume + position;
  }
#endif
}
