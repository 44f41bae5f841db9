// Overlapping windows on packed planes whose rows are not aligned. There, narrow loads and stores would each
// touch parts of memory sectors. So a group stages a few whole planes, or a band of one, pools along x and
// then along y in local memory, and writes one stretch.
//
// In each pass an item computes ROWS adjacent windows. The last such run of an axis is moved back to end with
// it, so only a run's first and last half window can lie in a pad, and nothing else is tested.

// Each item of the first pass leaves a line of ROWS results. These items are numbered down the rows, so the
// second pass finds a column at constant offsets. The odd pitch spreads the lines over the banks.
enum { line_pitch = ROWS | 1, column_span = SPAN(ROWS, X) };

// A group has up to `planes` planes, and of each `runs_down` runs along y, over at most `input_rows` in all.
typedef struct {
  divider bands, input_rows, columns, runs_down, features;
  index_t planes, all_planes, runs_across, input_size;
} plane_tile;

// A group's output rows from `top` to `bottom`, in each of its planes. A last band that is shorter than a run
// is moved up, and leaves its first `shared_rows` to the band before.
typedef struct {
  index_t first_plane;
  int planes, top, bottom, shared_rows, input_top, input_rows;
} band;

INLINE band find_band(plane_tile tile, pool_axis y) {
  index_t number = group_index();
  const int height = (int)tile.runs_down.divisor * ROWS,
            start = (int)take_digit(&number, tile.bands) * height;
  band own = {number * tile.planes};
  own.planes = (int)min(tile.planes, tile.all_planes - own.first_plane);
  own.top = min(start, (int)y.output - ROWS);
  own.bottom = min(start + height, (int)y.output);
  own.shared_rows = start - own.top;
  own.input_top = max((int)window_start(y, own.top), 0);
  own.input_rows = (own.planes - 1) * (int)y.input + (int)taps_of(y, own.bottom - 1).end - own.input_top;
  return own;
}

// The first window of a run along x.
INLINE int run_start(pool_axis x, int run) { return min(run * ROWS, (int)x.output - ROWS); }

// Whether the run's `position` can lie outside the input, and does.
INLINE bool is_in_pad(int position, int span, int reach, int start, int extent) {
  return (position < reach && start + position < 0) ||
         (position >= span - reach && start + position >= extent);
}

INLINE void pool_across(local partial* to, const local input_type* row, pool_axis along, int first) {
  const int start = (int)window_start(along, first);
  partial values[column_span], ends[column_span], results[ROWS];
#pragma unroll
  for (int each = 0; each < column_span; ++each) {
    values[each] =
        partial_of(is_in_pad(each, column_span, SPAN(1, X) / 2, start, (int)along.input) ? neutral_element()
                                                                                         : row[start + each]);
  }
  slide(results, values, ends, ROWS, WINDOW_X, STRIDE_X, DILATION_X);
#pragma unroll
  for (int each = 0; each < ROWS; ++each) to[each] = results[each];
}

// `column` is where row 0 of the input would lie in `lines`. Stores the windows from `at` down, but for the
// first `repeated`.
INLINE void pool_down(const epilogue_state* fused, local output_type* to, const local partial* lines,
                      int column, pool_geometry windows, coordinate at, int repeated) {
  const int start = (int)window_start(windows.y, at.y), reach = SPAN(1, Y) / 2;
  partial values[row_span], ends[row_span], results[ROWS];
#pragma unroll
  for (int each = 0; each < row_span; ++each) {
    values[each] = is_in_pad(each, row_span, reach, start, (int)windows.y.input)
                       ? EMPTY_PARTIAL
                       : lines[column + (start + each) * line_pitch];
  }
  slide(results, values, ends, ROWS, WINDOW_Y, STRIDE_Y, DILATION_Y);
  const uint own_rows = ~0U << repeated;
  const index_t across = taps_of(windows.x, at.x).counted;
#pragma unroll
  for (int row = 0; row < ROWS; ++row, ++at.y, to += (int)windows.x.output) {
    const bool is_whole = min(row, ROWS - 1 - row) * STRIDE_Y >= reach;
    const divisor by = divisor_of(across * (is_whole ? WINDOW_Y : taps_of(windows.y, at.y).counted));
    const output_type result = finished(fused, results[row], by, at);
    if (own_rows >> row & 1) *to = result;
  }
}

KERNEL void pool_planes(const global input_type* restrict input, view input_view,
                        global output_type* restrict output, view output_view, pool_geometry given,
                        plane_tile tile, local uint4* stage, local partial* lines, input_stream stream,
                        const epilogue_state* fused) {
  read_ahead(input, stream);
  const pool_geometry windows = fixed_geometry(given);
  const band own = find_band(tile, windows.y);
  const int item = (int)get_local_id(0), input_width = (int)windows.x.input, width = (int)windows.x.output;

  const index_t first_input_row = own.first_plane * windows.y.input + own.input_top;
  const local input_type* staged =
      stage_input(stage, input, tile.input_size, input_view.strides.offset + first_input_row * input_width,
                  own.input_rows * input_width);
  int run = item;
  const int row = take_small_digit(&run, tile.input_rows);
  if (run < tile.runs_across && row < own.input_rows)
    pool_across(lines + item * line_pitch, staged + row * input_width, windows.x, run_start(windows.x, run));
  barrier(CLK_LOCAL_MEM_FENCE);

  const index_t begin = output_view.strides.offset + (own.first_plane * windows.y.output + own.top) * width;
  int plane = item;
  const int x = take_small_digit(&plane, tile.columns);
  const int first_y = own.top + take_small_digit(&plane, tile.runs_down) * ROWS,
            y = min(first_y, own.bottom - ROWS);
  if (plane < own.planes && first_y < own.bottom) {
    coordinate at = {own.first_plane + plane, 0, 0, 0, y, x};
    at.f = take_digit(&at.b, tile.features);
    run = (uint)x / ROWS;
    const int line = run * (int)tile.input_rows.divisor + plane * (int)windows.y.input - own.input_top;
    local output_type* to =
        staged_output(stage, begin) + ((plane * (int)windows.y.output + y - own.top) * width + x);
    pool_down(fused, to, lines, line * line_pitch + x - run_start(windows.x, run), windows, at, first_y - y);
  }
  const int rows = (own.planes - 1) * (int)windows.y.output + own.bottom - own.top;
  write_output(output, stage, begin, own.shared_rows * width, rows * width);
}
