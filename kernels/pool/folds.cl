// Planar windows that tile a row, such as 2 by 2 with a stride of 2. An item pools WIDTH adjacent input
// columns along z and y, by wide loads, and then folds each WINDOW_X of them into one output.

enum { folds = WIDTH / WINDOW_X };

KERNEL void pool_folds(const global input_type* restrict input, view input_view,
                       global output_type* restrict output, view output_view, pool_geometry given, walk order,
                       const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given);
  coordinate at;
  if (!walk_to(order, item_index(), &at)) return;
  const coordinate start = {
      at.b, at.f, 0, window_start(windows.z, at.z), window_start(windows.y, at.y), at.x * WINDOW_X};
  partial columns[ROWS * WIDTH];
  pool_column(columns, input, input_view, windows, start, 1);

#pragma unroll
  for (int row = 0; row < ROWS; ++row, ++at.y) {
    if (at.y >= windows.y.output) return;
    partial whole[folds];
    divisor by[folds];
#pragma unroll
    for (int column = 0; column < WIDTH; ++column) {
      const partial next = columns[row * WIDTH + column];
      whole[column / WINDOW_X] = column % WINDOW_X == 0 ? next : combined(whole[column / WINDOW_X], next);
      by[column / WINDOW_X] =
          divisor_of(taps_of(windows.z, at.z).counted * taps_of(windows.y, at.y).counted * WINDOW_X);
    }
    output_type run[folds];
    finish_run(fused, run, whole, by, folds, at, AXIS_X);
    output_store_run(output + output_offset(output_view, at), run, folds, folds);
  }
}
