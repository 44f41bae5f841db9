// Many small windows that follow the extents, on packed planes. An item takes one window. A group's windows
// follow one another, so the rows under them are one stretch, which it stages first.

typedef struct {
  divider columns, rows, features;
  index_t windows, input_size;
} cell_grid;

// `table` holds the first input position and the end of each window along y, and then along x.
KERNEL void pool_cells(const global input_type* restrict input, view input_view,
                       global output_type* restrict output, view output_view, pool_geometry windows,
                       cell_grid grid, const global int2* restrict table, local uint4* stage,
                       const epilogue_state* fused) {
  const index_t first = group_index() * (index_t)get_local_size(0),
                last = min(first + (index_t)get_local_size(0), grid.windows) - 1;
  index_t first_plane = quotient(first, grid.columns), last_plane = quotient(last, grid.columns);
  const int top = table[take_digit(&first_plane, grid.rows)].x,
            bottom = table[take_digit(&last_plane, grid.rows)].y;
  const int width = (int)windows.x.input, height = (int)windows.y.input;

  coordinate at = {min(item_index(), last)};
  at.x = take_digit(&at.b, grid.columns);
  at.y = take_digit(&at.b, grid.rows);
  const int2 down = table[at.y], across = table[windows.y.output + at.x];
  const int corner = ((int)(at.b - first_plane) * height + down.x - top) * width + across.x;
  at.f = take_digit(&at.b, grid.features);

  const local input_type* row =
      stage_input(stage, input, grid.input_size,
                  input_view.strides.offset + (first_plane * height + top) * width,
                  ((int)(last_plane - first_plane) * height + bottom - top) * width) +
      corner;
  if (item_index() > last) return;
  const int rows = down.y - down.x, columns = across.y - across.x;
  partial whole = EMPTY_PARTIAL;
  float carried = 0.0f;
#pragma unroll 1
  for (int y = 0; y < rows; ++y, row += width) {
    // Most windows are narrow, and need no loop across.
#pragma unroll
    for (int x = 0; x < 4; ++x) whole = combined(whole, partial_of(x < columns ? row[x] : neutral_element()));
#pragma unroll 4
    for (int x = 4; x < columns; ++x) {
      whole = combined(whole, partial_of(row[x]));
      carry_partials(x, &carried, &whole, 1);
    }
    carry_partials(0, &carried, &whole, 1);
  }
  add_carried_partials(&carried, &whole, 1);
  output[output_offset(output_view, at)] = finished(fused, whole, divisor_of(rows * columns), at);
}
