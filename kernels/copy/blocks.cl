// A transposition in registers: an item loads the rows of a small block by wide accesses, and stores its
// columns by wide accesses. It needs no local memory and no barrier.
//
// ROWS, ROW_AXIS        the block's extent along the output's innermost axis
// COLUMNS, COLUMN_AXIS  the same for the input's
// DENSE_INPUT           the rows follow one another in the input, as the pixels of an RGB image do
// DENSE_OUTPUT          the columns follow one another in the output

KERNEL void copy_blocks(const global input_type* restrict input, global output_type* restrict output,
                        merged_copy copy, walk order, index_t row_step, index_t column_step,
                        input_stream stream EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  read_ahead(input, stream);
  coordinate at;
  if (!walk_to(order, item_index(), &at)) return;
  const int stored_columns = lanes_in(copy.stored, at, COLUMN_AXIS, COLUMNS);
  if (stored_columns == 0) return;
  // Only in a blocked output can a stored position be no element.
  const int rows = OUTPUT_INNER_BLOCK > 1 ? lanes_in(copy.extent, at, ROW_AXIS, ROWS) : ROWS;
  const int columns = OUTPUT_INNER_BLOCK > 1 ? lanes_in(copy.extent, at, COLUMN_AXIS, COLUMNS) : COLUMNS;

  input_type block[ROWS * COLUMNS];
  const global input_type* from = input + source_of(copy, at);
  if (rows > 0) {
#pragma unroll
    for (int run = 0; run < (DENSE_INPUT ? COLUMNS : ROWS); ++run) {
      if (DENSE_INPUT) {
        input_load_run(block + run * ROWS, from + run * ROWS, ROWS, ROWS);
      } else {
        input_load_run(block + run * COLUMNS, from + min(run, rows - 1) * row_step, COLUMNS, COLUMNS);
      }
    }
  }

  output_type turned[COLUMNS * ROWS];
  global output_type* to = output + target_of(copy, at);
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    if (!DENSE_OUTPUT && column >= stored_columns) continue;
    input_type run[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; ++row) run[row] = block[row * COLUMNS + column];
    transfer_part(&fused, turned + column * ROWS, run, ROWS, column < columns ? rows : 0, (int)copy.shift,
                  advanced(at, COLUMN_AXIS, column), ROW_AXIS);
    if (!DENSE_OUTPUT) output_store_run(to + column * column_step, turned + column * ROWS, ROWS, ROWS);
  }
#pragma unroll
  for (int run = 0; run < (DENSE_OUTPUT ? ROWS : 0); ++run) {
    output_store_run(to + run * COLUMNS, turned + run * COLUMNS, COLUMNS, COLUMNS);
  }
}
