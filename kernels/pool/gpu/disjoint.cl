// Windows that lie side by side along x, such as 2 by 2 with a stride of 2, on planes of narrow elements. An
// item pools WIDTH adjacent input columns along z and y, with wide loads. It then joins each WINDOW_X of them
// into one output.

#include "common/walk.cl"
#include "pool/gpu/column.cl"
#include "pool/gpu/disjoint_arguments.h"

// An item makes ROWS rows of this many outputs.
enum { cell_width = WIDTH / WINDOW_X };

KERNEL void pool_disjoint(pool_disjoint_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given.windows);
  coordinate at;
  if (!walk_to(given.order, item_index(), &at)) return;
  const coordinate start = {
      at.b, at.f, 0, window_start(windows.z, at.z), window_start(windows.y, at.y), at.x * WINDOW_X};
  piece columns[ROWS * pieces];
  pool_column(columns, given.input, given.input_view, windows, start, 1);

#pragma unroll
  for (int row = 0; row < ROWS; ++row, ++at.y) {
    if (at.y >= windows.y.output) return;
    partial whole[cell_width];
    divisor by[cell_width];
#pragma unroll
    for (int column = 0; column < WIDTH; ++column) {
      const partial next = partial_in(columns + row * pieces, column, WINDOW_Z * WINDOW_Y);
      whole[column / WINDOW_X] = column % WINDOW_X == 0 ? next : combined(whole[column / WINDOW_X], next);
      by[column / WINDOW_X] =
          divisor_of(taps_of(windows.z, at.z).counted * taps_of(windows.y, at.y).counted * WINDOW_X);
    }
    output_type run[cell_width];
    finish_run(fused, run, whole, by, cell_width, at, AXIS_X);
    output_store_run(given.output + output_offset(given.output_view, at), run, cell_width, cell_width);
  }
}
