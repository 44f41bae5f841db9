// The transposition for CPUs. An item takes a tile that stays in the cache, and turns it in registers, in
// squares of LANES by LANES elements. No hardware foresees such accesses, so each asks for its twin in the
// next tile.
//
// ROW_AXIS  the output's innermost axis. Rows lie along the input's innermost axis.
// CHANNELS  0; or 2 to 4 if there are only so many rows, and the columns follow one another in the output

#include "common/vectors.cl"
#include "common/walk.cl"
#include "copy/cpu/squares_arguments.h"
#include "copy/merged.cl"

// A perfect shuffle of two half vectors.
#define PAIRS(one, other, a, b, c, d) \
  one.s##a, other.s##a, one.s##b, other.s##b, one.s##c, other.s##c, one.s##d, other.s##d
#if LANES == 16
#define ZIP(one, other) (input_vector)(PAIRS(one, other, 0, 1, 2, 3), PAIRS(one, other, 4, 5, 6, 7))
#else
#define ZIP(one, other) (input_vector)(PAIRS(one, other, 0, 1, 2, 3))
#endif

// Each round moves one bit of a row's number into the column's, and one the other way.
INLINE void transpose(input_vector* square) {
#pragma unroll
  for (int bit = 1; bit < LANES; bit *= 2) {
    input_vector zipped[LANES];
#pragma unroll
    for (int each = 0; each < LANES / 2; ++each) {
      zipped[2 * each] = ZIP(square[each].lo, square[each + LANES / 2].lo);
      zipped[2 * each + 1] = ZIP(square[each].hi, square[each + LANES / 2].hi);
    }
#pragma unroll
    for (int each = 0; each < LANES; ++each) square[each] = zipped[each];
  }
}

// A column of which only the first `rows` positions are elements.
INLINE void store_column(const epilogue_state* fused, global output_type* to, const input_type* column,
                         int rows, int shift, coordinate first) {
  FOR_LANES(lane, LANES) {
    const coordinate at = advanced(first, ROW_AXIS, rows < LANES ? min((int)lane, rows - 1) : (index_t)lane);
    const output_type result = transfer(fused, column[lane], shift, at);
    to[lane] = lane < rows ? result : 0;
  }
}

INLINE void move_square(const epilogue_state* fused, global output_type* to, const global input_type* from,
                        square_tile tile, int rows, int shift, coordinate corner) {
  input_vector square[LANES], columns[LANES];
#pragma unroll
  for (int row = 0; row < LANES; ++row) {
    fetch_far_ahead(from, tile.next_input);
    square[row] = load_input(from);
    from += OUTPUT_INNER_BLOCK == 1 || row + 1 < rows ? tile.row_step : 0;
  }
  transpose(square);
#pragma unroll
  for (int column = 0; column < LANES; ++column) columns[column] = square[column];
#pragma unroll 1
  for (int column = 0; column < LANES; ++column, to += tile.column_step) {
    const coordinate first = advanced(corner, (int)tile.column_axis, column);
    fetch_far_ahead(to, tile.next_output);
    if (OUTPUT_INNER_BLOCK == 1 || rows >= LANES) {
      store_column(fused, to, (const input_type*)(columns + column), LANES, shift, first);
    } else {
      store_column(fused, to, (const input_type*)(columns + column), rows, shift, first);
    }
  }
}

// The compiler finds the shuffles for this.
INLINE void interleave(const epilogue_state* fused, global output_type* to, const global input_type* from,
                       square_tile tile, int shift, coordinate corner) {
  FOR_LANES(column, LANES) {
#pragma unroll
    for (int row = 0; row < CHANNELS; ++row) {
      const coordinate at = advanced(advanced(corner, (int)tile.column_axis, (index_t)column), ROW_AXIS, row);
      to[column * CHANNELS + row] = transfer(fused, from[row * tile.row_step + column], shift, at);
    }
  }
}

// The part of the tile at `corner`. Where squares do not fill it, the last ones overlap those before.
INLINE void move_plane(const epilogue_state* fused, global output_type* to, const global input_type* from,
                       merged_copy copy, square_tile tile, coordinate corner) {
  const int across = (int)tile.column_axis, shift = (int)copy.shift, side = CHANNELS > 0 ? CHANNELS : LANES;
  const int height = lanes_in(copy.stored, corner, ROW_AXIS, (int)tile.rows),
            breadth = lanes_in(copy.stored, corner, across, (int)tile.columns);
  const int rows = lanes_in(copy.extent, corner, ROW_AXIS, height),
            columns = lanes_in(copy.extent, corner, across, breadth);
  const int squared_rows =
      CHANNELS > 0 ? (rows == CHANNELS ? rows : 0) : min((rows + LANES - 1) & -LANES, height);
  const bool has_squares = columns >= LANES && squared_rows >= side;

  for (int next_column = 0; has_squares && next_column < columns; next_column += LANES) {
    for (int next_row = 0; next_row < squared_rows; next_row += side) {
      const int column = min(next_column, columns - LANES), row = min(next_row, squared_rows - side);
      const coordinate at = advanced(advanced(corner, across, column), ROW_AXIS, row);
      global output_type* target = to + column * tile.column_step + row;
      const global input_type* source = from + row * tile.row_step + column;
      if (CHANNELS > 0) {
        interleave(fused, target, source, tile, shift, at);
      } else {
        move_square(fused, target, source, tile, rows - row, shift, at);
      }
    }
  }

  // Slivers at the tensor's edges, and block tails.
  if (has_squares && squared_rows == height && columns == breadth) return;
  for (int column = 0; column < breadth; ++column, to += tile.column_step) {
    int row = has_squares && column < columns ? squared_rows : 0;
#pragma unroll 1
    for (; column < columns && row < rows; ++row) {
      const coordinate at = advanced(advanced(corner, across, column), ROW_AXIS, row);
      to[row] = transfer(fused, from[row * tile.row_step + column], shift, at);
    }
    if (OUTPUT_INNER_BLOCK > 1) clear_tail(to, 1, row, height);
  }
}

KERNEL void copy_squares(copy_squares_arguments given, const epilogue_state* fused, index_t task) {
  coordinate origin;
  if (!walk_to(given.order, task, &origin)) return;
  coordinate at = origin;
  do {
    move_plane(fused, given.output + target_of(given.copy, at), given.input + source_of(given.copy, at),
               given.copy, given.tile, at);
  } while (step_through(&at, origin, given.starts, given.copy.stored));
}
