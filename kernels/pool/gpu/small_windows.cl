// Small sliding windows. An item makes a column of ROWS outputs, for WIDTH adjacent features, straight from
// global memory. Its neighbours load many of the same elements, and the cache serves those.
//
// ARGMAX  it also stores the position of each maximum; WIDTH is then 1

#include "common/walk.cl"
#include "pool/gpu/column.cl"
#include "pool/gpu/small_windows_arguments.h"

KERNEL void pool_small_windows(pool_small_windows_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given.windows);
  coordinate at;
  if (!walk_to(given.order, item_index(), &at) || room_in(given.output_view.stored, at, AXIS_Y) <= 0) return;

  // In a block tail the windows start past the input, so that nothing is loaded.
  const bool in_tail = OUTPUT_INNER_BLOCK > 1 && !is_element(given.output_view, at);
  const coordinate start = {at.b,
                            at.f,
                            0,
                            window_start(windows.z, at.z),
                            window_start(windows.y, at.y),
                            in_tail ? windows.x.input : window_start(windows.x, at.x)};
  piece results[ROWS * pieces];
  pool_column(results, given.input, given.input_view, windows, start, WINDOW_X);
  store_column(fused, given.output, given.output_view, windows, results, at);

#if ARGMAX
  const index_t volume = windows.z.input * windows.y.input * windows.x.input;
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    if (at.y + row >= windows.y.output) continue;
    const int position = (int)~(uint)results[row];
    given.argmax[argmax_offset(given.argmax_view, advanced(at, AXIS_Y, row))] =
        in_tail        ? 0
        : position < 0 ? -1
                       : (at.b * given.input_view.extent.f + at.f) * volume + position;
  }
#endif
}
