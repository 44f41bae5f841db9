// Pooling for CPUs. An item first combines the input rows of each of its windows into a line, and then
// combines along the lines. Both steps work on LANES adjacent values, which the compiler turns into vector
// code. No access assumes alignment.
//
// WINDOW_X, STRIDE_X, DILATION_X  of a planar input whose windows slide; otherwise WINDOW_X is 0

enum { LANES = 16, ROWS_AT_ONCE = 16 };

// An item's share of the output. A line has `pitch` entries; a pixel takes `pixel` of them, and if the
// input's pixels are that far apart, a row is one run.
typedef struct {
  index_t features, rows, columns, pixel, pitch;
} tile_shape;

// A long sum takes these rows by themselves, so that the line is rounded once for them all.
INLINE void combine_lanes(partial* held, const local partial* line, const global input_type* from,
                          index_t row_step, int rows) {
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) held[lane] = LONG_SUMS ? EMPTY_PARTIAL : line[lane];
#pragma unroll 1
  for (int row = 0; row < rows; ++row, from += row_step) {
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) held[lane] = combined(held[lane], partial_of(from[lane]));
  }
#pragma unroll
  for (int lane = 0; LONG_SUMS && lane < LANES; ++lane) held[lane] = combined(held[lane], line[lane]);
}

INLINE void keep_lanes(local partial* line, const partial* held) {
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) line[lane] = held[lane];
}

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
  // The last lanes overlap the ones before, so they must start from the line as it was.
  partial held[LANES], last[LANES];
  combine_lanes(last, line + length - LANES, from + length - LANES, row_step, rows);
#pragma unroll 1
  for (int first = 0; first < length - LANES; first += LANES) {
    combine_lanes(held, line + first, from + first, row_step, rows);
    keep_lanes(line + first, held);
  }
  keep_lanes(line + length - LANES, last);
}

// The first step, for the output row `at` and the input columns from `first` up to `end`.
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

// Finishes `count` sliding windows along x. `line` starts with the first, and holds empty results in the
// pads.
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
    finish_lanes(fused, to, to_step, whole, min(features, (int)LANES), by, at);
  }
}

KERNEL void pool_lines(const global input_type* restrict input, view input_view,
                       global output_type* restrict output, view output_view, pool_geometry windows,
                       walk order, tile_shape tile, index_t feature_step, local partial* restrict lines,
                       const epilogue_state* fused) {
  if (WINDOW_X > 0) windows.x = fixed_axis(windows.x, WINDOW_X, STRIDE_X, DILATION_X);
  coordinate origin;
  walk_to(order, item_index(), &origin);
  const int rows = lanes_in(output_view.stored, origin, AXIS_Y, (int)tile.rows);
  const int columns = lanes_in(output_view.stored, origin, AXIS_X, (int)tile.columns);
  const int stored = lanes_in(output_view.stored, origin, AXIS_F, (int)tile.features);
  const int features = lanes_in(output_view.extent, origin, AXIS_F, stored), pixel = (int)tile.pixel;

  const bool adaptive = ADAPTIVE && windows.x.adaptive;
  const index_t start = adaptive ? taps_of(windows.x, origin.x).first : window_start(windows.x, origin.x);
  const index_t first = max(start, (index_t)0), end = taps_of(windows.x, origin.x + columns - 1).end;
  for (long each = 0; each < rows * tile.pitch + LANES; ++each) lines[each] = EMPTY_PARTIAL;
  for (int row = 0; row < rows && features > 0 && first < end; ++row) {
    fill_line(lines + row * tile.pitch + (first - start) * pixel, input, input_view, windows,
              advanced(origin, AXIS_Y, row), first, end, pixel, features);
  }

  const index_t x_step = output_term(AXIS_X, 1, 0, output_view.strides.stride.x);
  for (int row = 0; row < rows; ++row) {
    coordinate at = advanced(origin, AXIS_Y, row);
    const int counted = (int)(taps_of(windows.z, at.z).counted * taps_of(windows.y, at.y).counted);
    const local partial* line = lines + row * tile.pitch;
    if (WINDOW_X > 0 && features > 0) {
      finish_row(fused, output + output_offset(output_view, at), x_step, line, columns, windows.x, counted,
                 at);
      continue;
    }
    for (; at.x < origin.x + columns; ++at.x) {
      const taps x = taps_of(windows.x, at.x);
      const divisor by = divisor_of(counted * x.counted);
      for (int lane = 0; lane < stored; lane += LANES) {
        const coordinate here = advanced(at, AXIS_F, lane);
        global output_type* to = output + output_offset(output_view, here);
        if (WINDOW_X == 0 && lane < features) {
          finish_pixel(fused, to, OUTPUT_INNER_AXIS == AXIS_F ? 1 : feature_step,
                       line + (x.first - start) * pixel + lane, (int)windows.x.dilation * pixel,
                       (int)taps_within(x.end - x.first, windows.x.dilation), features - lane, by, here);
        }
        for (int tail = max(features - lane, 0); tail < min(stored - lane, (int)LANES); ++tail)
          to[tail * feature_step] = 0;
      }
    }
  }
}

// A window that is a whole plane, and one run in memory. The lanes start afresh after 256 terms.
KERNEL void pool_whole_planes(const global input_type* restrict input, view input_view,
                              global output_type* restrict output, view output_view, pool_geometry windows,
                              walk order, tile_shape tile, index_t feature_step,
                              local partial* restrict lines, const epilogue_state* fused) {
  coordinate at;
  walk_to(order, item_index(), &at);
  const index_t length = windows.y.input, runs = length / LANES;
  const divisor by = divisor_of(length);
  for (int plane = lanes_in(output_view.stored, at, AXIS_F, (int)tile.features); plane > 0; --plane, ++at.f) {
    output_type result = 0;
    if (is_element(output_view, at)) {
      const global input_type* from = input + input_offset(input_view, at);
      partial whole = EMPTY_PARTIAL, held[LANES];
      float carried = 0.0f;
      // For planes too short for the hardware to notice.
      fetch_ahead(from, 2048);
      fetch_ahead(from, 2048 + 64);
#pragma unroll 1
      for (index_t run = 0; run < runs; run += 256) {
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane) lines[lane] = EMPTY_PARTIAL;
        combine_lanes(held, lines, from + run * LANES, LANES, (int)min(runs - run, (index_t)256));
        keep_lanes(lines, held);
#pragma unroll
        for (int gap = LANES / 2; gap > 0; gap /= 2) {
#pragma unroll
          for (int lane = 0; lane < gap; ++lane) held[lane] = combined(held[lane], held[lane + gap]);
        }
        whole = combined(whole, held[0]);
        carry_partials(0, &carried, &whole, 1);
      }
#pragma unroll 1
      for (index_t each = runs * LANES; each < length; ++each)
        whole = combined(whole, partial_of(from[each]));
      add_carried_partials(&carried, &whole, 1);
      result = finished(fused, whole, by, at);
    }
    output[output_offset(output_view, at)] = result;
  }
}
