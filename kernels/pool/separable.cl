// Wide windows, one axis after the other. A group takes ROWS output rows of a few features. It pools each
// input column along y, pools the results along x in local memory, and stores column by column.
//
// COLUMNS  how many adjacent windows an item combines in the second step

enum { column_span = SPAN(COLUMNS, X), features_inside = INPUT_INNER_AXIS == AXIS_F };

// Both tiles hold column after column, so that an item's accesses have constant offsets. The odd pitch
// spreads a row over the banks.
enum { column_pitch = ROWS | 1 };

// A step's items, as a number of features and of columns. Those that are adjacent in memory are numbered
// first.
typedef struct {
  divider first;
  index_t count;
} step_items;

typedef struct {
  step_items reading, writing;
  divider features;
  index_t input_columns, output_columns, input_pitch, output_pitch;
} tile_shape;

// Returns the feature.
INLINE int split(step_items items, index_t number, int* column) {
  const index_t low = take_digit(&number, items.first);
  *column = (int)(features_inside ? number : low);
  return (int)(features_inside ? low : number);
}

KERNEL void pool_separable(const global input_type* restrict input, view input_view,
                           global output_type* restrict output, view output_view, pool_geometry given,
                           walk order, tile_shape tile, local partial* narrow, local partial* whole,
                           const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given);
  coordinate origin;
  walk_to(order, group_index(), &origin);
  const int first_item = (int)get_local_id(0), items = (int)get_local_size(0);
  // Columns in the pads take no room.
  const index_t start = window_start(windows.x, origin.x), first_column = max(start, (index_t)0);

#pragma unroll 1
  for (int item = first_item; item < tile.reading.count; item += items) {
    int column;
    const int feature = split(tile.reading, item, &column);
    const bool exists = is_element(output_view, advanced(origin, AXIS_F, feature));
    const coordinate at = {origin.b,
                           origin.f + feature,
                           0,
                           window_start(windows.z, origin.z),
                           window_start(windows.y, origin.y),
                           exists ? first_column + column : windows.x.input};
    partial results[ROWS];
    pool_column(results, input, input_view, windows, at, 1);
    local partial* to = narrow + feature * (int)tile.input_pitch + column * column_pitch;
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
    const ulong inside = positions_within(column, column_span, tile.input_columns);
    const local partial* from = narrow + feature * (int)tile.input_pitch + column * column_pitch + row;
    partial values[column_span], ends[column_span], results[COLUMNS];
#pragma unroll
    for (int each = 0; each < column_span; ++each)
      values[each] = inside >> each & 1 ? from[each * column_pitch] : EMPTY_PARTIAL;
    slide(results, values, ends, COLUMNS, WINDOW_X, STRIDE_X, DILATION_X);
    local partial* to = whole + feature * (int)tile.output_pitch + first * column_pitch + row;
#pragma unroll
    for (int each = 0; each < COLUMNS; ++each) to[each * column_pitch] = results[each];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int item = first_item; item < tile.writing.count; item += items) {
    int column;
    const int feature = split(tile.writing, item, &column);
    const local partial* from = whole + feature * (int)tile.output_pitch + column * column_pitch;
    partial results[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; ++row) results[row] = from[row];
    store_column(fused, output, output_view, windows, results,
                 advanced(advanced(origin, AXIS_F, feature), AXIS_X, column));
  }
}
