// The matrix product on a CPU. An item makes a tile of rows by bands, and takes the sum in stretches. It
// converts a stretch of its rows into a panel of floats, and then that of one band after another. The band
// stays in the first cache while the panel is swept past it.
//
// Integers are multiplied as floats too, which is three times as fast. A stretch of up to 256 products of
// bytes sums to less than 2^24, so that is exact.
//
// STRETCH  the terms in a stretch: a multiple of 16

#include "matmul/cpu/convert.cl"
#include "matmul/cpu/finish.cl"
#include "matmul/cpu/panel_arguments.h"
#include "matmul/cpu/square.cl"
#include "matmul/rows.cl"
#include "matmul/sides.cl"

#define STRETCH_STRIPS (STRETCH / STRIP_LENGTH)

DEFINE_LINE_CONVERSION(convert_left, input_type, input_to_float)
DEFINE_LINE_CONVERSION(convert_right, right_type, right_to_float)

INLINE void convert_row(local float16* to, const matmul_tensors* given, index_t offset, index_t first,
                        int length) {
  const long stride =
      INPUT_INNER_AXIS == LEFT_DEPTH_AXIS ? 1 : component(given->input_view.strides.stride, LEFT_DEPTH_AXIS);
  convert_left(to, given->input + (offset + first * stride), stride, length,
               input_is_float ? 0 : given->left_zero_point);
}

// Takes the columns from `at.x` on. If their terms are adjacent, 16 columns at a time pass through `spare`.
// The band's other columns keep what they held.
INLINE void convert_band(local band* to, local float16* spare, const matmul_tensors* given, coordinate at,
                         index_t first, int length) {
  const coordinate stride = given->right_view.strides.stride;
  const long column_stride = RIGHT_INNER_AXIS == COLUMN_AXIS ? 1 : component(stride, COLUMN_AXIS);
  const global right_type* from = given->right + locate_right(given, at, first);
  const float zero_point = right_is_float ? 0 : given->right_zero_point;
  const int columns =
      RIGHT_INNER_BLOCK > 1 ? BAND_LENGTH : min(given->output_view.extent.x - at.x, (index_t)BAND_LENGTH);
  if (RIGHT_INNER_AXIS != RIGHT_DEPTH_AXIS) {
    for (int term = 0; term < length; ++term, from += component(stride, RIGHT_DEPTH_AXIS))
      convert_right(to[term].strips, from, column_stride, columns, zero_point);
    return;
  }
  for (int column = 0; column < columns; ++column, from += column_stride) {
    convert_right(spare + column % STRIP_LENGTH * STRETCH_STRIPS, from, 1, length, zero_point);
    if ((column + 1) % STRIP_LENGTH != 0 && column + 1 < columns) continue;
    for (int term = 0; term < length; term += STRIP_LENGTH)
      transpose_square(strip_of(to + term, column / STRIP_LENGTH), BAND_STRIPS, spare + term / STRIP_LENGTH,
                       STRETCH_STRIPS);
  }
}

INLINE void add_to_totals(local band* totals, const band sums[SWEEP_ROWS]) {
#pragma unroll
  for (int each = 0; each < SWEEP_ROWS * BAND_STRIPS; ++each) {
    local float16* total = &totals[each / BAND_STRIPS].strips[each % BAND_STRIPS];
    const float16 sum = sums[each / BAND_STRIPS].strips[each % BAND_STRIPS];
    *total = INTEGER_SUMS ? as_float16(as_int16(*total) + convert_int16(sum)) : *total + sum;
  }
}

KERNEL void matmul_panel(matmul_panel_arguments arguments, const epilogue_state* fused, index_t task) {
  const matmul_tensors given = arguments.tensors;
  index_t matrix = task;
  const index_t first_row = take_digit(&matrix, arguments.row_tiles) * arguments.tile_rows;
  const index_t first_column =
      take_digit(&matrix, arguments.column_tiles) * arguments.tile_bands * BAND_LENGTH;
  const int rows = min(arguments.tile_rows, arguments.rows.count - first_row),
            swept_rows = (rows + SWEEP_ROWS - 1) / SWEEP_ROWS * SWEEP_ROWS,
            columns = min(arguments.tile_bands * BAND_LENGTH, given.output_view.extent.x - first_column),
            bands = (columns + BAND_LENGTH - 1) / BAND_LENGTH;
  const coordinate corner = advanced(row_position(&arguments.rows, matrix, 0), AXIS_X, first_column);
  for (int row = 0; row < swept_rows; ++row)
    arguments.offsets[row] = locate_left(&given, row_position(&arguments.rows, matrix, first_row + row), 0);
  for (int each = 0; each < bands * swept_rows; ++each) arguments.totals[each] = (band){{0}};

  // Columns that do not exist are swept too. Whatever was here before might be subnormal, which is slow.
  for (int term = 0; term < STRETCH; ++term) arguments.terms[term] = (band){{0}};
  for (int each = 0; each < STRETCH; ++each) arguments.spare[each] = 0;

  // In weights that were laid out in bands, the next stretch is one run of memory. Each sweep asks for a
  // part.
  const uint fetched_bytes = min(BAND_LENGTH * right_bytes * SWEEP_ROWS / swept_rows + 1, 64);
  for (index_t first = 0; first < given.depth; first += STRETCH) {
    const int length = min((index_t)STRETCH, given.depth - first);
    for (int row = 0; row < swept_rows; ++row)
      convert_row(arguments.panel + row * STRETCH_STRIPS, &given, arguments.offsets[row], first, length);
    for (int done = 0; done < columns; done += BAND_LENGTH) {
      convert_band(arguments.terms, arguments.spare, &given, advanced(corner, AXIS_X, done), first, length);
      const bool is_last = done + BAND_LENGTH >= columns;
      const index_t next = locate_right(&given, advanced(corner, AXIS_X, is_last ? 0 : done + BAND_LENGTH),
                                        is_last ? first + length : first);
      upcoming_bytes upcoming = {(const global char*)(given.right + next), fetched_bytes};
      for (int row = 0; row < swept_rows; row += SWEEP_ROWS, upcoming.first += STRETCH * fetched_bytes) {
        const panel_rows left = {(const local float*)arguments.panel + row * STRETCH, STRETCH, 1};
        band sums[SWEEP_ROWS];
        sweep(sums, strips_for(columns - done), left, arguments.terms, length,
              RIGHT_INNER_BLOCK > 1 ? &upcoming : 0);
        add_to_totals(arguments.totals + done / BAND_LENGTH * swept_rows + row, sums);
      }
    }
  }

  for (int row = 0; row < rows; ++row) {
    const coordinate at = row_position(&arguments.rows, matrix, first_row + row);
    for (int done = 0; done < columns; done += STRIP_LENGTH) {
      const union {
        float16 strip;
        sum_type sums[STRIP_LENGTH];
      } total = {
          arguments.totals[done / BAND_LENGTH * swept_rows + row].strips[done % BAND_LENGTH / STRIP_LENGTH]};
      finish_columns(given.output, &given.output_view, fused, total.sums,
                     advanced(at, AXIS_X, first_column + done), columns - done);
    }
  }
}
