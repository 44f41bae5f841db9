// Small sliding windows on a CPU, where features are innermost. Each vector of features is pooled straight
// from the input, so that arithmetic and memory overlap. The caches serve the rows that windows share.
//
// A window is whole if all its taps fall on the input, and cut if some fall in a pad.
//
// WINDOW_Y, STRIDE_Y, DILATION_Y  the windows; the same for X

#include "common/walk.cl"
#include "pool/cpu/many_features_arguments.h"
#include "pool/cpu/vectors.cl"

INLINE partials pool_whole_window(const global input_type* from, long row_step, long column_step) {
  partials pooled;
  FOR_LANES(lane, LANES) {
    partial whole = partial_of(from[lane]);
#pragma unroll
    for (int tap = 1; tap < WINDOW_Y * WINDOW_X; ++tap)
      whole =
          combined(whole, partial_of(from[tap / WINDOW_X * row_step + tap % WINDOW_X * column_step + lane]));
    ((partial*)&pooled)[lane] = whole;
  }
  return pooled;
}

INLINE partials pool_cut_window(const global input_type* from, long row_step, long column_step, int rows,
                                int columns) {
  partials pooled = EMPTY_PARTIAL;
  partial* whole = (partial*)&pooled;
#pragma unroll 1
  for (int row = 0; row < rows; ++row, from += row_step) {
#pragma unroll 1
    for (long column = 0; column < columns; ++column) {
      const global input_type* pixel = from + column * column_step;
      FOR_LANES(lane, LANES) whole[lane] = combined(whole[lane], partial_of(pixel[lane]));
    }
  }
  return pooled;
}

INLINE output_vector finish_lanes(const epilogue_state* fused, partials whole, divisor by, int elements,
                                  coordinate first) {
  output_vector results;
  FOR_LANES(lane, LANES) {
    ((output_type*)&results)[lane] = finished_lane(fused, &whole, lane, by, elements, first);
  }
  return results;
}

// Makes the output columns from `at.x` up to `end`. `are_whole` is a constant, and promises that none of
// their windows is cut. Without blocks, the last vector of a pixel overlaps the one before it.
INLINE void pool_part_of_row(const epilogue_state* fused, global output_type* output, view output_view,
                             const global input_type* input, view input_view, pool_geometry windows,
                             pool_many_features_tile tile, coordinate at, index_t end, bool are_whole) {
  const taps y = taps_of(windows.y, at.y);
  const long pixel = input_term(AXIS_X, 1, 0, input_view.strides.stride.x),
             row_step = DILATION_Y * (long)input_view.strides.stride.y;
  const int features = lanes_in(output_view.extent, at, AXIS_F, (int)tile.features),
            stored = OUTPUT_INNER_BLOCK > 1 ? OUTPUT_INNER_BLOCK : features;
  const global input_type* row = input + input_offset(input_view, (coordinate){at.b, at.f, 0, 0, y.first, 0});
  global output_type* to = output + output_offset(output_view, at);
#pragma unroll 1
  for (; at.x < end; ++at.x, to += output_term(AXIS_X, 1, 0, output_view.strides.stride.x)) {
#pragma unroll 1
    for (long byte = 0; byte < tile.pace; byte += 64)
      fetch_far_ahead(row, tile.ahead + (long)at.x * tile.pace + byte);
    const taps x = taps_of(windows.x, at.x);
    const global input_type* from = row + (are_whole ? window_start(windows.x, at.x) : x.first) * pixel;
    const divisor by = divisor_of(are_whole ? WINDOW_Y * WINDOW_X : y.counted * x.counted);
#pragma unroll 1
    for (long next = 0; next < stored; next += LANES) {
      const long lane = min(next, (long)stored - LANES);
      const partials whole = are_whole ? pool_whole_window(from + lane, row_step, DILATION_X * pixel)
                                       : pool_cut_window(from + lane, row_step, DILATION_X * pixel,
                                                         (int)taps_within(y.end - y.first, DILATION_Y),
                                                         (int)taps_within(x.end - x.first, DILATION_X));
      const coordinate first = advanced(at, AXIS_F, (index_t)lane);
      const int elements = OUTPUT_INNER_BLOCK > 1 ? features - (int)lane : LANES;
      store_output(to + lane, elements >= LANES ? finish_lanes(fused, whole, by, LANES, first)
                                                : finish_lanes(fused, whole, by, elements, first));
    }
  }
}

KERNEL void pool_many_features(pool_many_features_arguments given, const epilogue_state* fused,
                               index_t task) {
  pool_geometry windows = given.windows;
  windows.y = fixed_axis(windows.y, WINDOW_Y, STRIDE_Y, DILATION_Y);
  windows.x = fixed_axis(windows.x, WINDOW_X, STRIDE_X, DILATION_X);
  coordinate at;
  walk_to(given.order, task, &at);
  for (int rows = lanes_in(given.output_view.stored, at, AXIS_Y, (int)given.tile.rows); rows > 0;
       --rows, ++at.y) {
    const taps y = taps_of(windows.y, at.y);
    const bool is_whole = taps_within(y.end - y.first, DILATION_Y) == WINDOW_Y;
    const index_t begin = is_whole ? given.whole_begin : 0, end = is_whole ? given.whole_end : 0;
    pool_part_of_row(fused, given.output, given.output_view, given.input, given.input_view, windows,
                     given.tile, advanced(at, AXIS_X, begin), end, true);
#pragma unroll 1
    for (int side = 0; side < 2; ++side) {
      pool_part_of_row(fused, given.output, given.output_view, given.input, given.input_view, windows,
                       given.tile, advanced(at, AXIS_X, side == 0 ? 0 : end),
                       side == 0 ? begin : windows.x.output, false);
    }
  }
}
