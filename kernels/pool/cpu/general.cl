// Any window on a CPU, with sizes that need not be known until it runs. An item first combines the input rows
// of each output row into a line in local memory, and then pools along the lines.
//
// WINDOW_X, STRIDE_X, DILATION_X  the windows, if they slide over planes and can be unrolled. Otherwise
//                                 WINDOW_X is 0.

#include "common/walk.cl"
#include "pool/cpu/general_arguments.h"
#include "pool/cpu/lines.cl"
#include "pool/finish.cl"

enum { ROWS_AT_ONCE = 16 };

// Adds `rows` runs of `length` elements to a line.
INLINE void combine_rows(local partial* line, const global input_type* from, int length, index_t row_step,
                         int rows) {
  if (length < LANES) {
#pragma unroll 1
    for (int each = 0; each < length; ++each) {
      partial whole = LONG_SUMS ? EMPTY_PARTIAL : line[each];
#pragma unroll 1
      for (int row = 0; row < rows; ++row) whole = combined(whole, partial_of(from[row * row_step + each]));
      line[each] = LONG_SUMS ? combined(whole, line[each]) : whole;
    }
    return;
  }
  // The last vector overlaps the one before it, so it must read the line before that one is written.
  partial held[LANES], last[LANES];
  combine_lanes(last, line + length - LANES, from + length - LANES, row_step, rows);
#pragma unroll 1
  for (int first = 0; first < length - LANES; first += LANES) {
    combine_lanes(held, line + first, from + first, row_step, rows);
    keep_lanes(line + first, held);
  }
  keep_lanes(line + length - LANES, last);
}

// Makes the line of the output row `at`, for the input columns from `first` up to `end`. If the input's
// pixels are as far apart as the line's, a whole row is one run.
INLINE void fill_line(local partial* line, const global input_type* input, view tensor, pool_geometry windows,
                      coordinate at, index_t first, index_t end, int pixel, int features) {
  const taps z = taps_of(windows.z, at.z), y = taps_of(windows.y, at.y);
  const index_t x_step = input_term(AXIS_X, 1, 0, tensor.strides.stride.x),
                row_step = windows.y.dilation * tensor.strides.stride.y;
  const index_t pixels_in_run = x_step == pixel ? end - first : 1;
  const int length = (int)(pixels_in_run - 1) * pixel + (x_step == pixel ? pixel : features);
  for (at.z = z.first; at.z < z.end; at.z += windows.z.dilation) {
    for (at.y = y.first; at.y < y.end; at.y += ROWS_AT_ONCE * windows.y.dilation) {
      const int rows = (int)min(taps_within(y.end - at.y, windows.y.dilation), (index_t)ROWS_AT_ONCE);
      for (at.x = first; at.x < end; at.x += pixels_in_run) {
        combine_rows(line + (at.x - first) * pixel, input + input_offset(tensor, at), length, row_step, rows);
      }
    }
  }
}

// Pools and finishes `count` sliding windows along x. `line` starts at the first window, and holds empty
// results in the pads.
INLINE void finish_columns(const epilogue_state* fused, global output_type* to, index_t to_step,
                           const local partial* line, int count, pool_axis along, int counted,
                           coordinate at) {
#pragma unroll 1
  for (long each = 0; each < count; ++each) {
    partial whole = line[each * STRIDE_X];
#pragma unroll
    for (int tap = 1; tap < WINDOW_X; ++tap)
      whole = combined(whole, line[each * STRIDE_X + tap * DILATION_X]);
    const coordinate here = advanced(at, AXIS_X, (index_t)each);
    to[each * to_step] = finished(fused, whole, divisor_of(counted * taps_of(along, here.x).counted), here);
  }
}

INLINE void finish_row(const epilogue_state* fused, global output_type* to, index_t to_step,
                       const local partial* line, int count, pool_axis along, int counted, coordinate at) {
  if (count < LANES || to_step != 1) {
    finish_columns(fused, to, to_step, line, count, along, counted, at);
    return;
  }
#pragma unroll 1
  for (int next = 0; next < count; next += LANES) {
    const int first = min(next, count - LANES);
    finish_columns(fused, to + first, 1, line + first * STRIDE_X, LANES, along, counted,
                   advanced(at, AXIS_X, first));
  }
}

INLINE void finish_lanes(const epilogue_state* fused, global output_type* to, index_t to_step,
                         const partial* whole, int count, divisor by, coordinate at) {
#pragma unroll 1
  for (long lane = 0; lane < count; ++lane)
    to[lane * to_step] = finished(fused, whole[lane], by, advanced(at, AXIS_F, (index_t)lane));
}

// Finishes up to LANES features of one window, whose taps are `step` entries apart.
INLINE void finish_pixel(const epilogue_state* fused, global output_type* to, index_t to_step,
                         const local partial* line, int step, int taps_across, int features, divisor by,
                         coordinate at) {
  partial held[LANES], whole[LANES];
  float carried[LANES] = {0.0f};
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) held[lane] = EMPTY_PARTIAL;
#pragma unroll 1
  for (int tap = 0; tap < taps_across; ++tap, line += step) {
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) held[lane] = combined(held[lane], line[lane]);
    carry_partials(tap + 1, carried, held, LANES);
  }
  add_carried_partials(carried, held, LANES);
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) whole[lane] = held[lane];
  if (features >= LANES && to_step == 1) {
    finish_lanes(fused, to, 1, whole, LANES, by, at);
  } else {
    finish_lanes(fused, to, to_step, whole, min(features, LANES), by, at);
  }
}

KERNEL void pool_general(pool_general_arguments given, const epilogue_state* fused, index_t task) {
  pool_geometry windows = given.windows;
  const pool_general_tile tile = given.tile;
  if (WINDOW_X > 0) windows.x = fixed_axis(windows.x, WINDOW_X, STRIDE_X, DILATION_X);
  coordinate origin;
  walk_to(given.order, task, &origin);
  const int rows = lanes_in(given.output_view.stored, origin, AXIS_Y, (int)tile.rows);
  const int columns = lanes_in(given.output_view.stored, origin, AXIS_X, (int)tile.columns);
  const int stored = lanes_in(given.output_view.stored, origin, AXIS_F, (int)tile.features);
  const int features = lanes_in(given.output_view.extent, origin, AXIS_F, stored), pixel = (int)tile.pixel;

  const bool adaptive = ADAPTIVE && windows.x.adaptive;
  const index_t start = adaptive ? taps_of(windows.x, origin.x).first : window_start(windows.x, origin.x);
  const index_t first = max(start, (index_t)0), end = taps_of(windows.x, origin.x + columns - 1).end;
  for (long each = 0; each < rows * tile.pitch + LANES; ++each) given.lines[each] = EMPTY_PARTIAL;
  for (int row = 0; row < rows && features > 0 && first < end; ++row) {
    fill_line(given.lines + row * tile.pitch + (first - start) * pixel, given.input, given.input_view,
              windows, advanced(origin, AXIS_Y, row), first, end, pixel, features);
  }

  const index_t x_step = output_term(AXIS_X, 1, 0, given.output_view.strides.stride.x);
  for (int row = 0; row < rows; ++row) {
    coordinate at = advanced(origin, AXIS_Y, row);
    const int counted = (int)(taps_of(windows.z, at.z).counted * taps_of(windows.y, at.y).counted);
    const local partial* line = given.lines + row * tile.pitch;
    if (WINDOW_X > 0 && features > 0) {
      finish_row(fused, given.output + output_offset(given.output_view, at), x_step, line, columns, windows.x,
                 counted, at);
      continue;
    }
    for (; at.x < origin.x + columns; ++at.x) {
      const taps x = taps_of(windows.x, at.x);
      const divisor by = divisor_of(counted * x.counted);
      for (int lane = 0; lane < stored; lane += LANES) {
        const coordinate here = advanced(at, AXIS_F, lane);
        global output_type* to = given.output + output_offset(given.output_view, here);
        if (WINDOW_X == 0 && lane < features) {
          finish_pixel(fused, to, OUTPUT_INNER_AXIS == AXIS_F ? 1 : given.feature_step,
                       line + (x.first - start) * pixel + lane, (int)windows.x.dilation * pixel,
                       (int)taps_within(x.end - x.first, windows.x.dilation), features - lane, by, here);
        }
        for (int tail = max(features - lane, 0); tail < min(stored - lane, LANES); ++tail)
          to[tail * given.feature_step] = 0;
      }
    }
  }
}
