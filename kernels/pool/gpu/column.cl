// Pools a column of sliding windows, one below the other, in an item's registers. They share the rows in
// which they overlap.
//
// WINDOW_Z, STRIDE_Z, DILATION_Z  the windows; the same for Y and X
// ROWS                            how many windows a column has
// ROW_SPAN                        the input rows from the start of its first window to the end of its last
#pragma once

#include "pool/finish.cl"
#include "pool/gpu/loads.cl"

// A bit for each input row that a column spans. One test of a bit replaces several comparisons.
#if ROW_SPAN > 31
typedef ulong row_set;
#else
typedef uint row_set;
#endif

// Bit i is set if start + i lies in [0, end), for each i below `count`. `count` is below 64.
INLINE ulong positions_within(index_t start, int count, index_t end) {
  const int first = (int)clamp(-start, (index_t)0, (index_t)count),
            past = (int)clamp(end - start, (index_t)first, (index_t)count);
  return count < 32 ? (1U << past) - (1U << first) : (1UL << past) - (1UL << first);
}

// The same windows, with the build options in place of their run-time values.
INLINE pool_geometry fixed_geometry(pool_geometry windows) {
  const pool_geometry fixed = {fixed_axis(windows.z, WINDOW_Z, STRIDE_Z, DILATION_Z),
                               fixed_axis(windows.y, WINDOW_Y, STRIDE_Y, DILATION_Y),
                               fixed_axis(windows.x, WINDOW_X, STRIDE_X, DILATION_X)};
  return fixed;
}

// Pools `count` windows along a line of pieces, at about three operations an entry however wide the
// window is. The line is cut into segments as long as a window, so each window is the end of one segment and
// the start of the next. With a window of 3, the line is cut as a b c | d e f, and the window b c d is the
// end b c joined with the start d.
//
// Entries of `line` and `results` are a bundle apart. `line` is overwritten, and `ends` needs a place for
// each of its entries. All numbers are constants, so the compiler drops whatever no window uses.
INLINE void slide(piece* results, piece* line, piece* ends, int count, int window, int stride, int dilation) {
  if (dilation > 1) {
#pragma unroll
    for (int each = 0; each < count; ++each) {
      piece whole = line[each * stride * pieces];
#pragma unroll
      for (int tap = 1; tap < window; ++tap)
        whole = joined(whole, line[(each * stride + tap * dilation) * pieces]);
      results[each * pieces] = whole;
    }
    return;
  }
  const int length = (count - 1) * stride + window;
#pragma unroll
  for (int at = length - 1; at >= 0; --at) {
    const bool last = at == length - 1 || at % window == window - 1;
    ends[at] = last ? line[at * pieces] : joined(line[at * pieces], ends[at + 1]);
  }
#pragma unroll
  for (int at = 0; at < length; ++at) {
    if (at % window != 0) line[at * pieces] = joined(line[(at - 1) * pieces], line[at * pieces]);
  }
#pragma unroll
  for (int each = 0; each < count; ++each) {
    const int first = each * stride;
    results[each * pieces] =
        first % window == 0 ? ends[first] : joined(ends[first], line[(first + window - 1) * pieces]);
  }
}

// Pools ROWS windows, the first of which starts at the input position `start`. Along x it takes `taps_across`
// taps: WINDOW_X, or 1 if the caller pools along x itself. Each result is a bundle.
INLINE void pool_column(piece* results, const global input_type* input, view tensor, pool_geometry windows,
                        coordinate start, int taps_across) {
  const global char* corner = (const global char*)(input + input_offset(tensor, start));
  const row_set inside = (row_set)positions_within(start.y, ROW_SPAN, windows.y.input);
  piece rows[ROW_SPAN * pieces], ends[ROW_SPAN];
#pragma unroll
  for (int row = 0; row < ROW_SPAN; ++row) {
    const global input_type* line =
        (const global input_type*)(corner + bytes_in(input_step(tensor, AXIS_Y), INPUT_BYTES, row));
    piece loaded[pieces];
#pragma unroll
    for (int tap = 0; tap < WINDOW_Z * taps_across; ++tap) {
      const int depth = tap / taps_across * DILATION_Z, across = tap % taps_across * DILATION_X;
      // `&`, since `&&` could become branches between the loads.
      const bool wanted = (int)is_within(start.z + depth, windows.z.input) &
                          is_within(start.x + across, windows.x.input) & (inside >> row & 1);
      load_bundle(loaded, line + depth * input_step(tensor, AXIS_Z) + across * input_step(tensor, AXIS_X),
                  wanted);
#if ARGMAX
      const index_t position =
          ((start.z + depth) * windows.y.input + start.y + row) * windows.x.input + start.x + across;
      loaded[0] |= wanted ? ~(uint)position : 0;
#endif
      join_bundle(rows + row * pieces, loaded, tap == 0);
    }
  }
#pragma unroll
  for (int each = 0; each < pieces; ++each)
    slide(results + each, rows + each, ends, ROWS, WINDOW_Y, STRIDE_Y, DILATION_Y);
}

// The rows that count towards the averages of a column whose first output row is `y`.
INLINE row_set counted_rows(pool_axis along, index_t y) {
  const index_t pad_begin = MODE == AVERAGE ? along.pad_begin : 0,
                pad_end = MODE == AVERAGE ? along.pad_end : 0;
  return (row_set)positions_within(window_start(along, y) + pad_begin, ROW_SPAN,
                                   pad_begin + along.input + pad_end);
}

// How many of `rows` a window of the column reads.
INLINE int rows_in_window(row_set rows, int window) {
  row_set read = 0;
#pragma unroll
  for (int tap = 0; tap < WINDOW_Y; ++tap) read |= (row_set)1 << (window * STRIDE_Y + tap * DILATION_Y);
  return (int)popcount(rows & read);
}

// `finish_features` for a bundle that holds whole windows.
INLINE void finish_bundle(const epilogue_state* fused, output_type* to, const piece* bundle, divisor by,
                          int elements, coordinate at) {
  partial whole[WIDTH];
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane)
    whole[lane] = partial_in(bundle, lane, WINDOW_Z * WINDOW_Y * WINDOW_X);
  finish_features(fused, to, whole, by, WIDTH, elements, at);
}

// Finishes and stores ROWS bundles, from `at` down, as far as the output goes.
INLINE void store_column(const epilogue_state* fused, global output_type* output, view tensor,
                         pool_geometry windows, const piece* results, coordinate at) {
  const int rows = lanes_in(tensor.stored, at, AXIS_Y, ROWS);
  if (rows <= 0) return;
  const int elements = OUTPUT_INNER_BLOCK > 1 ? lanes_in(tensor.extent, at, AXIS_F, WIDTH) : WIDTH;
  const index_t across = taps_of(windows.z, at.z).counted * taps_of(windows.x, at.x).counted;
  const row_set counted = counted_rows(windows.y, at.y);
  global char* to = (global char*)(output + output_offset(tensor, at));
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    output_type run[WIDTH];
    finish_bundle(fused, run, results + row * pieces, divisor_of(across * rows_in_window(counted, row)),
                  elements, advanced(at, AXIS_Y, min(row, rows - 1)));
    if (row < rows) {
      output_store_run((global output_type*)(to + bytes_in(output_step(tensor, AXIS_Y), output_bytes, row)),
                       run, WIDTH, WIDTH);
    }
  }
}
