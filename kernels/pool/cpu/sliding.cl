// Sliding windows on a CPU. An item works through its tile in bands of rows. It copies the input rows under a
// band into local memory as partial results, with empty ones in the pads. It pools those along y into lines,
// and the lines along x. No inner loop tests a bound, and each works on a fixed number of adjacent values,
// which the compiler turns into vector code.
//
// WINDOW_Y, STRIDE_Y, DILATION_Y  the windows; the same for X
// SPAN_Y                          the input rows that one window spans

#include "common/walk.cl"
#include "pool/cpu/sliding_arguments.h"
#include "pool/cpu/vectors.cl"

enum {
  features_inside = INPUT_INNER_AXIS == AXIS_F,
  // Narrow partial results are copied and pooled along y a cache line at a time.
  wide_lanes = sizeof(partial) < 4 ? 64 / sizeof(partial) : LANES
};

typedef struct __attribute__((packed)) {
  partials lanes;
} unaligned_partials;

INLINE void clear(local partial* line, int length) {
#pragma unroll 1
  for (int first = 0; first < length; first += LANES)
    FOR_LANES(lane, LANES) line[first + lane] = EMPTY_PARTIAL;
}

// Copies `lanes` elements at a time. `length` is at least that. The last vector overlaps the one before.
INLINE void copy_lanes(local partial* to, const global input_type* from, int length, int lanes,
                       index_t ahead) {
#pragma unroll 1
  for (int next = 0; next < length; next += lanes) {
    const long first = min(next, length - lanes);
    fetch_far_ahead(from + first, ahead);
    if (lanes == LANES) {
      FOR_LANES(lane, LANES) to[first + lane] = partial_of(from[first + lane]);
    } else {
      FOR_LANES(lane, wide_lanes) to[first + lane] = partial_of(from[first + lane]);
    }
  }
}

INLINE void copy_run(local partial* to, const global input_type* from, int length, index_t ahead) {
  if (length >= wide_lanes) {
    copy_lanes(to, from, length, wide_lanes, ahead);
  } else if (length >= LANES) {
    copy_lanes(to, from, length, LANES, ahead);
  } else {
#pragma unroll 1
    for (int each = 0; each < length; ++each) to[each] = partial_of(from[each]);
  }
}

// What an item reads of each input row: `count` runs, `step` elements apart.
typedef struct {
  int count, length;
  index_t step;
} runs;

// Copies `rows` input rows from `at` on. Those that lie in a pad are filled with empty results.
INLINE void fill_band(local partial* band, pool_sliding_tile tile, const global input_type* input,
                      view tensor, coordinate at, int rows, runs each_row, int length) {
  const global input_type* from = input + input_offset(tensor, at);
#pragma unroll 1
  for (int row = 0; row < rows; ++row, band += tile.pitch, from += tensor.strides.stride.y) {
    if (!is_within(at.y + row, tensor.extent.y)) {
      clear(band, length);
      continue;
    }
#pragma unroll 1
    for (int run = 0; run < (features_inside ? each_row.count : 1); ++run)
      copy_run(band + run * tile.pixel, from + run * each_row.step, each_row.length, tile.ahead);
  }
}

// Pools along y. With `adds`, the lines already hold the results of other planes along z.
INLINE void pool_down(local partial* lines, const local partial* band, long pitch, int rows, int length,
                      bool adds) {
#pragma unroll 1
  for (int row = 0; row < rows; ++row, lines += pitch, band += STRIDE_Y * pitch) {
#pragma unroll 1
    for (long first = 0; first < length; first += wide_lanes) {
      FOR_LANES(lane, wide_lanes) {
        partial whole = band[first + lane];
#pragma unroll
        for (int tap = 1; tap < WINDOW_Y; ++tap)
          whole = combined(whole, band[tap * DILATION_Y * pitch + first + lane]);
        lines[first + lane] = adds ? combined(whole, lines[first + lane]) : whole;
      }
    }
  }
}

// LANES adjacent windows along x, with a stride of 1.
INLINE partials pool_run(const local partial* line, long pixel) {
  partials whole = ((const local unaligned_partials*)line)->lanes;
#pragma unroll
  for (int tap = 1; tap < WINDOW_X; ++tap) {
    const partials next = ((const local unaligned_partials*)(line + tap * DILATION_X * pixel))->lanes;
    whole = MODE == MAXIMUM ? (whole > next ? whole : next) : whole + next;
  }
  return whole;
}

// Pools along x for LANES adjacent outputs. Where x is innermost and the stride is more than 1, it pools a
// window at every position, and keeps every STRIDE_X-th.
INLINE partials pool_across(const local partial* line, long pixel) {
  if (features_inside || STRIDE_X == 1) return pool_run(line, pixel);
  partials all[STRIDE_X], wanted;
#pragma unroll
  for (int each = 0; each < STRIDE_X; ++each) all[each] = pool_run(line + each * LANES, 1);
  if (STRIDE_X == 2) return (partials)(all[0].even, all[STRIDE_X - 1].even);
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) ((partial*)&wanted)[lane] = ((const partial*)all)[lane * STRIDE_X];
  return wanted;
}

// What each column of a tile contributes to the divisor of an average.
typedef struct {
  const local float *values, *reciprocals;
} divisors;

// Finishes LANES adjacent outputs from `first` on, of which `elements` exist, and stores `stored` of them.
INLINE void finish_lanes(const epilogue_state* fused, global output_type* to, partials whole, divisors across,
                         long column, divisor down, int elements, int stored, coordinate first) {
  output_vector results;
  FOR_LANES(lane, LANES) {
    const long own = features_inside ? column : column + lane;
    const divisor by = {(int)across.values[own], across.values[own], across.reciprocals[own]};
    ((output_type*)&results)[lane] = finished_lane(fused, &whole, lane, product(by, down), elements, first);
  }
  if (stored == LANES) {
    store_output(to, results);
    return;
  }
#pragma unroll 1
  for (int lane = 0; lane < stored; ++lane) to[lane] = ((const output_type*)&results)[lane];
}

// Where features are innermost, finishes LANES features of each of `columns` pixels. Where x is, finishes the
// LANES columns from `column` on.
INLINE void finish_strip(const epilogue_state* fused, global output_type* to, index_t to_step,
                         const local partial* line, long pixel, divisors across, int column, int columns,
                         divisor down, int elements, int stored, coordinate first) {
#pragma unroll 1
  for (long each = 0; each < (features_inside ? columns : 1);
       ++each, to += to_step, line += STRIDE_X * pixel) {
    finish_lanes(fused, to, pool_across(line, pixel), across, column + each, down, elements, stored,
                 advanced(first, AXIS_X, (index_t)each));
  }
}

// Finishes one row of a tile. Along the innermost axis it stores `places` positions. The first `count` are
// elements, and the rest a block tail.
INLINE void finish_row(const epilogue_state* fused, global output_type* to, index_t to_step,
                       const local partial* line, long pixel, divisors across, int columns, divisor down,
                       int count, int places, coordinate at) {
#pragma unroll 1
  for (int next = 0; next < places; next += LANES) {
    const int lane = max(min(next, places - LANES), 0), column = features_inside ? 0 : lane;
    const local partial* from = line + (features_inside ? lane : lane * STRIDE_X);
    const coordinate first = advanced(at, INPUT_INNER_AXIS, lane);
    if (count - lane >= LANES) {
      finish_strip(fused, to + lane, to_step, from, pixel, across, column, columns, down, LANES, LANES,
                   first);
    } else {
      finish_strip(fused, to + lane, to_step, from, pixel, across, column, columns, down, count - lane,
                   min(places, LANES), first);
    }
  }
}

KERNEL void pool_sliding(pool_sliding_arguments given, const epilogue_state* fused, index_t task) {
  pool_geometry windows = given.windows;
  const pool_sliding_tile tile = given.tile;
  windows.y = fixed_axis(windows.y, WINDOW_Y, STRIDE_Y, DILATION_Y);
  windows.x = fixed_axis(windows.x, WINDOW_X, STRIDE_X, DILATION_X);
  coordinate origin;
  walk_to(given.order, task, &origin);
  const int all_rows = lanes_in(given.output_view.stored, origin, AXIS_Y, (int)tile.rows);
  const int columns = lanes_in(given.output_view.stored, origin, AXIS_X, (int)tile.columns);
  const int stored = lanes_in(given.output_view.stored, origin, AXIS_F, (int)tile.features);
  const int features = lanes_in(given.output_view.extent, origin, AXIS_F, stored),
            pixel = features_inside ? (int)tile.pixel : 1;

  const index_t start = window_start(windows.x, origin.x), first = max(start, (index_t)0);
  const int pixels = (int)max(taps_of(windows.x, origin.x + columns - 1).end - first, (index_t)0);
  const int lead = pixels > 0 ? (int)(first - start) * pixel : 0, length = pixels * pixel;
  const index_t x_step = input_term(AXIS_X, 1, 0, given.input_view.strides.stride.x);
  const bool one_run = !features_inside || (x_step == pixel && (INPUT_INNER_BLOCK > 1 || features == pixel));
  const runs each_row = {one_run ? 1 : pixels, one_run ? length : features, x_step};

  const int room = (int)tile.columns + LANES;
  for (int column = 0; column < room; ++column) {
    const divisor by = divisor_of(MODE == MAXIMUM ? 1 : taps_of(windows.x, origin.x + column).counted);
    given.divisors[column] = by.value, given.divisors[room + column] = by.reciprocal;
  }
  const divisors across = {given.divisors, given.divisors + room};
  clear(given.band, (int)(((tile.band_rows - 1) * STRIDE_Y + SPAN_Y) * tile.pitch));
  clear(given.lines, (int)(tile.band_rows * tile.pitch));

  // Shifted so that the first element of each row, which comes after `lead` pads, starts a cache line.
  local partial* const band = given.band + (-lead & (wide_lanes - 1));
  local partial* const lines = given.lines + (-lead & (wide_lanes - 1));

  const taps z = taps_of(windows.z, origin.z);
  const index_t to_step = output_term(AXIS_X, 1, 0, given.output_view.strides.stride.x);
  for (int plane = 0; plane < (features_inside ? 1 : features); ++plane) {
    for (int done = 0; done < all_rows; done += (int)tile.band_rows) {
      coordinate at = advanced(advanced(origin, AXIS_F, plane), AXIS_Y, done);
      const int rows = min(all_rows - done, (int)tile.band_rows);
      for (index_t depth = z.first; depth < z.end; depth += windows.z.dilation) {
        const coordinate corner = {at.b, at.f, 0, depth, window_start(windows.y, at.y), first};
        fill_band(band + lead, tile, given.input, given.input_view, corner, (rows - 1) * STRIDE_Y + SPAN_Y,
                  each_row, length);
        if (INPUT_RANK == 4 || depth == z.first) {
          pool_down(lines + lead, band + lead, tile.pitch, rows, length, false);
        } else {
          pool_down(lines + lead, band + lead, tile.pitch, rows, length, true);
        }
      }
      global output_type* to = given.output + output_offset(given.output_view, at);
      const local partial* line = lines;
#pragma unroll 1
      for (int row = 0; row < rows;
           ++row, ++at.y, to += given.output_view.strides.stride.y, line += tile.pitch) {
        const divisor down = divisor_of(z.counted * taps_of(windows.y, at.y).counted);
        finish_row(fused, to, to_step, line, pixel, across, columns, down,
                   features_inside ? features : columns, features_inside ? stored : columns, at);
      }
    }
  }
}
