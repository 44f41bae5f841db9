// Wide windows that overlap, pooled one axis after the other. A group's tile is ROWS output rows of a few
// features. It takes three steps:
//
//   1. Each item pools an input column along z and y, into the stage `pooled_down`.
//   2. Each item pools COLUMNS adjacent windows of one row along x, into the stage `pooled`.
//   3. Each item finishes and stores an output column.
//
// COLUMNS      the windows that an item pools in the second step
// COLUMN_SPAN  the input columns that those span

#include "common/walk.cl"
#include "pool/gpu/column.cl"
#include "pool/gpu/overlapping_arguments.h"

enum { features_inside = INPUT_INNER_AXIS == AXIS_F };

// Both stages hold column after column, so that an item's accesses have constant offsets. The odd pitch
// spreads a row over the banks.
enum { column_pitch = ROWS | 1 };

// Splits an item's number into a column and a feature. Returns the feature.
INLINE int split(pool_step_items items, index_t number, int* column) {
  const index_t low = take_digit(&number, items.inner);
  *column = (int)(features_inside ? number : low);
  return (int)(features_inside ? low : number);
}

KERNEL void pool_overlapping(pool_overlapping_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given.windows);
  const pool_overlapping_tile tile = given.tile;
  coordinate origin;
  walk_to(given.order, group_index(), &origin);
  const int first_item = (int)get_local_id(0), items = (int)get_local_size(0);
  // The stage has no room for columns in the pads.
  const index_t start = window_start(windows.x, origin.x), first_column = max(start, (index_t)0);

#pragma unroll 1
  for (int item = first_item; item < tile.reading.count; item += items) {
    int column;
    const int feature = split(tile.reading, item, &column);
    const bool exists = is_element(given.output_view, advanced(origin, AXIS_F, feature));
    const coordinate at = {origin.b,
                           origin.f + feature,
                           0,
                           window_start(windows.z, origin.z),
                           window_start(windows.y, origin.y),
                           exists ? first_column + column : windows.x.input};
    partial results[ROWS];
    pool_column(results, given.input, given.input_view, windows, at, 1);
    local partial* to = given.pooled_down + feature * (int)tile.input_pitch + column * column_pitch;
#pragma unroll
    for (int row = 0; row < ROWS; ++row) to[row] = results[row];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (uint item = first_item;; item += items) {
    index_t run = item / ROWS;
    const int row = item % ROWS, feature = (int)take_digit(&run, tile.features), first = (int)run * COLUMNS;
    if (first >= tile.output_columns) break;
    const int column = (int)(start - first_column) + first * STRIDE_X;
    const ulong inside = positions_within(column, COLUMN_SPAN, tile.input_columns);
    const local partial* from =
        given.pooled_down + feature * (int)tile.input_pitch + column * column_pitch + row;
    partial values[COLUMN_SPAN], ends[COLUMN_SPAN], results[COLUMNS];
#pragma unroll
    for (int each = 0; each < COLUMN_SPAN; ++each)
      values[each] = inside >> each & 1 ? from[each * column_pitch] : EMPTY_PARTIAL;
    slide(results, values, ends, COLUMNS, WINDOW_X, STRIDE_X, DILATION_X);
    local partial* to = given.pooled + feature * (int)tile.output_pitch + first * column_pitch + row;
#pragma unroll
    for (int each = 0; each < COLUMNS; ++each) to[each * column_pitch] = results[each];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int item = first_item; item < tile.writing.count; item += items) {
    int column;
    const int feature = split(tile.writing, item, &column);
    const local partial* from = given.pooled + feature * (int)tile.output_pitch + column * column_pitch;
    partial results[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; ++row) results[row] = from[row];
    store_column(fused, given.output, given.output_view, windows, results,
                 advanced(advanced(origin, AXIS_F, feature), AXIS_X, column));
  }
}
