// The arguments of copy_squares.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/walk.h"
#include "copy/merged.h"

typedef struct {
  index_t column_axis, rows, columns;
  index_t row_step;                 // In the input.
  index_t column_step;              // In the output.
  index_t next_input, next_output;  // In bytes, to the next tile.
} square_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  merged_copy copy;
  walk order;
  coordinate starts;  // The tile, with an extent of 1 along the rows and the columns.
  square_tile tile;
} copy_squares_arguments;
