// The matrix product on a GPU, with both sides read as they lie. A group makes one tile.

#include "matmul/gpu/product.cl"
#include "matmul/gpu/tiled_arguments.h"
#include "matmul/rows.cl"
#include "matmul/sides.cl"

KERNEL void matmul_tiled(matmul_tiled_arguments arguments, const epilogue_state* fused) {
  const matmul_tensors given = arguments.tensors;
  const matmul_rows all = arguments.rows;
  const seat me = take_seat();
  index_t matrix = group_index();
  const index_t first_column = take_digit(&matrix, arguments.column_tiles) * TILE_FEATURES;
  const index_t first_row = take_digit(&matrix, arguments.row_tiles) * TILE_PIXELS;
  const index_t columns = given.output_view.extent.x;

  side left = {given.input, component(given.input_view.strides.stride, LEFT_DEPTH_AXIS),
               given.left_zero_point},
       right = {given.right, component(given.right_view.strides.stride, RIGHT_DEPTH_AXIS),
                given.right_zero_point};
#pragma unroll
  for (int i = 0; i < FETCHED_ROWS; ++i)
    left.offsets[i] =
        locate_left(&given, row_position(&all, matrix, first_row + fetched_line(me, LEFT_ACCESS, i)), 0);
#pragma unroll
  for (int i = 0; i < FETCHED_COLUMNS; ++i) {
    const index_t column = min(first_column + (index_t)fetched_line(me, RIGHT_ACCESS, i), columns - 1);
    right.offsets[i] = locate_right(&given, advanced(row_position(&all, matrix, 0), AXIS_X, column), 0);
  }
  sum_type sums[CELL_PIXELS][CELL_FEATURES];
  multiply_sides(me, sums, &left, &right, given.depth, arguments.stage);

  coordinate places[CELL_PIXELS];
  bool exists[CELL_PIXELS];
#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) {
    const index_t row = first_row + me.pixel + pixel_owned(me.lane, i);
    exists[i] = row < all.count;
    places[i] = advanced(row_position(&all, matrix, row), AXIS_X, first_column);
  }
  store_cell(me, given.output, &given.output_view, fused, sums, places, exists, columns - first_column);
}
