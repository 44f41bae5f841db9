// Overlapping windows on packed planes whose rows are not aligned. There, an item's own loads and stores
// would each use only a part of a memory sector. So a group stages a few whole planes, or a band of rows of
// one. It pools along x and then along y in local memory, and writes its tile as one stretch.
//
// In both passes an item pools a run of ROWS adjacent windows. The last run of an axis is moved back to end
// with the axis: with runs of 16, the 40 windows of a row are pooled from 0, 16 and 24 on. So every run is
// whole, and only the half window at each of its ends has to be tested for lying in a pad.
//
// SPAN_Y, SPAN_X  the input positions that one window spans
// COLUMN_SPAN     the input columns that a run along x spans

#include "common/read_ahead.cl"
#include "common/stage.cl"
#include "pool/gpu/column.cl"
#include "pool/gpu/unaligned_arguments.h"

// Each item of the first pass leaves a line of ROWS results. These items are numbered down the rows, so the
// second pass finds a column at constant offsets. The odd pitch spreads the lines over the banks.
enum { line_pitch = ROWS | 1 };

// A group's tile: the output rows from `top` to `bottom` of each of its planes. A last band that is shorter
// than a run is moved up. Its first `shared_rows` then belong to the band before, and it does not write them.
typedef struct {
  index_t first_plane;
  int planes, top, bottom, shared_rows, input_top, input_rows;
} band;

INLINE band find_band(pool_unaligned_tile tile, pool_axis y) {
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

// Whether `position` of a run that begins at `start` lies outside the input. Only those within `reach` of the
// run's ends can, so for the others this is a constant.
INLINE bool is_in_pad(int position, int span, int reach, int start, int extent) {
  return (position < reach && start + position < 0) ||
         (position >= span - reach && start + position >= extent);
}

INLINE void pool_across(local partial* to, const local input_type* row, pool_axis along, int first) {
  const int start = (int)window_start(along, first);
  partial values[COLUMN_SPAN], ends[COLUMN_SPAN], results[ROWS];
#pragma unroll
  for (int each = 0; each < COLUMN_SPAN; ++each) {
    values[each] =
        partial_of(is_in_pad(each, COLUMN_SPAN, SPAN_X / 2, start, (int)along.input) ? neutral_element()
                                                                                     : row[start + each]);
  }
  slide(results, values, ends, ROWS, WINDOW_X, STRIDE_X, DILATION_X);
#pragma unroll
  for (int each = 0; each < ROWS; ++each) to[each] = results[each];
}

// Pools, finishes and stages the windows from `at` down, except the first `repeated`, which the run above has
// made. `column` is the index in `lines` that input row 0 would have.
INLINE void pool_down(const epilogue_state* fused, local output_type* to, const local partial* lines,
                      int column, pool_geometry windows, coordinate at, int repeated) {
  const int start = (int)window_start(windows.y, at.y), reach = SPAN_Y / 2;
  partial values[ROW_SPAN], ends[ROW_SPAN], results[ROWS];
#pragma unroll
  for (int each = 0; each < ROW_SPAN; ++each) {
    values[each] = is_in_pad(each, ROW_SPAN, reach, start, (int)windows.y.input)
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

KERNEL void pool_unaligned(pool_unaligned_arguments given, const epilogue_state* fused) {
  read_ahead(given.input, given.stream);
  const pool_geometry windows = fixed_geometry(given.windows);
  const pool_unaligned_tile tile = given.tile;
  const band own = find_band(tile, windows.y);
  const int item = (int)get_local_id(0), input_width = (int)windows.x.input, width = (int)windows.x.output;

  const index_t first_input_row = own.first_plane * windows.y.input + own.input_top;
  const local input_type* staged =
      stage_input(given.stage, given.input, given.input_size,
                  given.input_view.strides.offset + first_input_row * input_width,
                  own.input_rows * input_width, STREAMED);
  int run = item;
  const int row = take_small_digit(&run, tile.input_rows);
  if (run < tile.runs_across && row < own.input_rows)
    pool_across(given.lines + item * line_pitch, staged + row * input_width, windows.x,
                run_start(windows.x, run));
  barrier(CLK_LOCAL_MEM_FENCE);

  const index_t begin =
      given.output_view.strides.offset + (own.first_plane * windows.y.output + own.top) * width;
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
        staged_output(given.stage, begin) + ((plane * (int)windows.y.output + y - own.top) * width + x);
    pool_down(fused, to, given.lines, line * line_pitch + x - run_start(windows.x, run), windows, at,
              first_y - y);
  }
  const int rows = (own.planes - 1) * (int)windows.y.output + own.bottom - own.top;
  const int skipped = own.shared_rows * width;
  const stretches written = {.begin = begin + skipped, .length = rows * width - skipped, .count = 1};
  write_stretches(given.output, staged_output(given.stage, begin) + skipped, written, true);
}
