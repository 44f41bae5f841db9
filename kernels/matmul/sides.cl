// Where the two sides hold the terms of the sum for a position of the output.
//
// LEFT_DEPTH_AXIS, RIGHT_DEPTH_AXIS  AXIS_Y or AXIS_X. The other one has the rows, or the columns.
#pragma once

#include "matmul/tensors.h"

#define COLUMN_AXIS (AXIS_Y + AXIS_X - RIGHT_DEPTH_AXIS)

INLINE coordinate in_side(view side, int depth_axis, coordinate at, index_t line, index_t term) {
  at = broadcast_position(side, at);
  at.y = depth_axis == AXIS_Y ? term : line;
  at.x = depth_axis == AXIS_Y ? line : term;
  return at;
}

INLINE index_t locate_left(const matmul_tensors* given, coordinate at, index_t term) {
  return input_offset(given->input_view, in_side(given->input_view, LEFT_DEPTH_AXIS, at, at.y, term));
}

INLINE index_t locate_right(const matmul_tensors* given, coordinate at, index_t term) {
  return right_offset(given->right_view, in_side(given->right_view, RIGHT_DEPTH_AXIS, at, at.x, term));
}
