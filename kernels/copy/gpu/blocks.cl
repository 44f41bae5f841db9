// A transposition in registers: an item loads the rows of a small block by wide accesses, and stores its
// columns by wide accesses. It needs no local memory and no barrier.
//
// ROWS, ROW_AXIS        the block's extent along the output's innermost axis
// INPUT_ROWS            the most of these rows that the input has
// COLUMNS, COLUMN_AXIS  the same for the input's
// DENSE_INPUT           the rows follow one another in the input, as the pixels of an RGB image do
// DENSE_OUTPUT          the columns follow one another in the output

#include "common/read_ahead.cl"
#include "common/walk.cl"
#include "copy/gpu/blocks_arguments.h"
#include "copy/merged.cl"

KERNEL void copy_blocks(copy_blocks_arguments given, const epilogue_state* fused) {
  read_ahead(given.input, given.stream);
  coordinate at;
  if (!walk_to(given.order, item_index(), &at)) return;
  const int stored_columns = lanes_in(given.copy.stored, at, COLUMN_AXIS, COLUMNS);
  if (stored_columns == 0) return;
  const int rows = TAILS ? lanes_in(given.copy.extent, at, ROW_AXIS, INPUT_ROWS) : INPUT_ROWS;
  const int columns = TAILS ? lanes_in(given.copy.extent, at, COLUMN_AXIS, COLUMNS) : COLUMNS;

  input_type block[ROWS * COLUMNS];
  const global input_type* from = given.input + source_of(given.copy, at);
  if (rows > 0) {
#pragma unroll
    for (int run = 0; run < (DENSE_INPUT ? COLUMNS : INPUT_ROWS); ++run) {
      if (DENSE_INPUT) {
        input_load_run(block + run * ROWS, from + run * ROWS, ROWS, ROWS);
      } else {
        input_load_run(block + run * COLUMNS, from + min(run, rows - 1) * given.row_step, COLUMNS, COLUMNS);
      }
    }
  }

  output_type turned[COLUMNS * ROWS] = {0};
  global output_type* to = given.output + target_of(given.copy, at);
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    if (!DENSE_OUTPUT && column >= stored_columns) continue;
    input_type run[ROWS];
#pragma unroll
    for (int row = 0; row < INPUT_ROWS; ++row) run[row] = block[row * COLUMNS + column];
    transfer_part(fused, turned + column * ROWS, run, INPUT_ROWS, column < columns ? rows : 0,
                  (int)given.copy.shift, advanced(at, COLUMN_AXIS, column), ROW_AXIS);
    if (!DENSE_OUTPUT) output_store_run(to + column * given.column_step, turned + column * ROWS, ROWS, ROWS);
  }
#pragma unroll
  for (int run = 0; run < (DENSE_OUTPUT ? ROWS : 0); ++run) {
    output_store_run(to + run * COLUMNS, turned + run * COLUMNS, COLUMNS, COLUMNS);
  }
}
