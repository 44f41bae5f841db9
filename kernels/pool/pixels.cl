// Small windows on CPUs, where features are innermost. Each vector of features is pooled straight from the
// input, so that arithmetic and memory overlap; the caches serve the rows that windows share.
//
// WINDOW_Y, STRIDE_Y, DILATION_Y, and the same for X

// An item's share of the output. Each pixel asks the cache for `pace` more bytes of the input, from `ahead`
// bytes past the start of its first row on.
typedef struct {
  index_t features, rows, ahead, pace;
} pixel_tile;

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

// The output columns from `at` up to `end`, whose windows are all whole, or may all be cut. Without blocks,
// the last vector of a pixel overlaps the one before.
INLINE void pool_part_of_row(const epilogue_state* fused, global output_type* output, view output_view,
                             const global input_type* input, view input_view, pool_geometry windows,
                             pixel_tile tile, coordinate at, index_t end, bool are_whole) {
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

// The windows from `whole_begin` up to `whole_end` lie inside the input along x.
KERNEL void pool_pixels(const global input_type* restrict input, view input_view,
                        global output_type* restrict output, view output_view, pool_geometry windows,
                        walk order, pixel_tile tile, index_t whole_begin, index_t whole_end,
                        const epilogue_state* fused) {
  windows.y = fixed_axis(windows.y, WINDOW_Y, STRIDE_Y, DILATION_Y);
  windows.x = fixed_axis(windows.x, WINDOW_X, STRIDE_X, DILATION_X);
  coordinate at;
  walk_to(order, item_index(), &at);
  for (int rows = lanes_in(output_view.stored, at, AXIS_Y, (int)tile.rows); rows > 0; --rows, ++at.y) {
    const taps y = taps_of(windows.y, at.y);
    const bool is_whole = taps_within(y.end - y.first, DILATION_Y) == WINDOW_Y;
    const index_t begin = is_whole ? whole_begin : 0, end = is_whole ? whole_end : 0;
    pool_part_of_row(fused, output, output_view, input, input_view, windows, tile,
                     advanced(at, AXIS_X, begin), end, true);
#pragma unroll 1
    for (int side = 0; side < 2; ++side) {
      pool_part_of_row(fused, output, output_view, input, input_view, windows, tile,
                       advanced(at, AXIS_X, side == 0 ? 0 : end), side == 0 ? begin : windows.x.output,
                       false);
    }
  }
}
