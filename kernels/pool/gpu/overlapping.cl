// Wide windows that overlap, pooled one axis after the other. A group's tile is ROWS output rows of a few
// bundles of features. It takes these steps:
//
//   1. Each item pools an input column along z and y, into the stage `pooled_down`.
//   2. Each item pools COLUMNS adjacent windows of one row along x.
//   3. If each pixel fills sectors, it stores them. Otherwise that would scatter a team's stores, so the
//      results go through the stage `pooled`, and each item stores an output column.
//
// COLUMNS      the windows that an item pools in the second step
// COLUMN_SPAN  the input columns that those span
// STORES_ROWS  the second step stores its results

#include "common/walk.cl"
#include "pool/gpu/column.cl"
#include "pool/gpu/overlapping_arguments.h"

enum { features_inside = INPUT_INNER_AXIS == AXIS_F };

// Both stages hold column after column, so that an item's accesses have constant offsets. The odd pitch
// spreads a row over the banks.
enum { column_pitch = ROWS | 1 };

// The alignment lets a bundle move by one access.
typedef struct __attribute__((aligned(pieces * sizeof(piece)))) {
  piece parts[pieces];
} staged_bundle;

INLINE void put_bundles(local staged_bundle* to, int pitch, const piece* from, int count) {
#pragma unroll
  for (int each = 0; each < count * pieces; ++each)
    to[each / pieces * pitch].parts[each % pieces] = from[each];
}

INLINE void get_bundle(piece* to, const local staged_bundle* from) {
#pragma unroll
  for (int each = 0; each < pieces; ++each) to[each] = from->parts[each];
}

// Splits an item's number into a column and a bundle of features. Returns the bundle.
INLINE int split(pool_step_items items, int number, int* column) {
  const int low = take_small_digit(&number, items.inner);
  *column = features_inside ? number : low;
  return features_inside ? low : number;
}

// Pools COLUMNS windows of a row of `pooled_down`, from `column` on. The stage has no room for the pads.
INLINE void pool_row(piece* results, const local staged_bundle* row, int column, index_t columns) {
  piece neutral[pieces], empty[pieces], values[COLUMN_SPAN * pieces], ends[COLUMN_SPAN];
  load_bundle(neutral, 0, false);
#pragma unroll
  for (int tap = 0; tap < (MODE == MAXIMUM ? 1 : WINDOW_Z * WINDOW_Y); ++tap)
    join_bundle(empty, neutral, tap == 0);
  const ulong inside = positions_within(column, COLUMN_SPAN, columns);
#pragma unroll
  for (int each = 0; each < COLUMN_SPAN; ++each) {
    join_bundle(values + each * pieces, empty, true);
    if (inside >> each & 1) get_bundle(values + each * pieces, row + (column + each) * column_pitch);
  }
#pragma unroll
  for (int each = 0; each < pieces; ++each)
    slide(results + each, values + each, ends, COLUMNS, WINDOW_X, STRIDE_X, DILATION_X);
}

// Finishes and stores up to `most` bundles, from `at` on along x.
INLINE void store_row(const epilogue_state* fused, global output_type* output, view tensor,
                      pool_geometry windows, const piece* results, coordinate at, int most) {
  const int columns = lanes_in(tensor.stored, at, AXIS_X, most);
  if (columns <= 0) return;
  const int elements = OUTPUT_INNER_BLOCK > 1 ? lanes_in(tensor.extent, at, AXIS_F, WIDTH) : WIDTH;
  const index_t down = taps_of(windows.z, at.z).counted * taps_of(windows.y, at.y).counted;
  global output_type* to = output + output_offset(tensor, at);
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    output_type run[WIDTH];
    finish_bundle(fused, run, results + column * pieces,
                  divisor_of(down * taps_of(windows.x, at.x + column).counted), elements,
                  advanced(at, AXIS_X, min(column, columns - 1)));
    if (column < columns) output_store_run(to + column * output_step(tensor, AXIS_X), run, WIDTH, WIDTH);
  }
}

KERNEL void pool_overlapping(pool_overlapping_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given.windows);
  const pool_overlapping_tile tile = given.tile;
  local staged_bundle *pooled_down = (local staged_bundle*)given.pooled_down,
                      *pooled = (local staged_bundle*)given.pooled;
  coordinate origin;
  walk_to(given.order, group_index(), &origin);
  const int first_item = (int)get_local_id(0), items = (int)get_local_size(0);
  const index_t start = window_start(windows.x, origin.x), first_column = max(start, (index_t)0);

#pragma unroll 1
  for (int item = first_item; item < tile.reading.count; item += items) {
    int column;
    const int bundle = split(tile.reading, item, &column);
    const bool exists = is_element(given.output_view, advanced(origin, AXIS_F, bundle * WIDTH));
    const coordinate at = {origin.b,
                           origin.f + bundle * WIDTH,
                           0,
                           window_start(windows.z, origin.z),
                           window_start(windows.y, origin.y),
                           exists ? first_column + column : windows.x.input};
    piece results[ROWS * pieces];
    pool_column(results, given.input, given.input_view, windows, at, 1);
    put_bundles(pooled_down + bundle * (int)tile.input_pitch + column * column_pitch, 1, results, ROWS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int item = first_item;; item += items) {
    int run = features_inside ? item : (int)((uint)item / ROWS);
    const int bundle = take_small_digit(&run, tile.bundles),
              row = (uint)(features_inside ? run : item) % ROWS;
    const int first = (features_inside ? (int)((uint)run / ROWS) : run) * COLUMNS;
    if (first >= tile.output_columns) break;
    piece results[COLUMNS * pieces];
    pool_row(results, pooled_down + bundle * (int)tile.input_pitch + row,
             (int)(start - first_column) + first * STRIDE_X, tile.input_columns);
    if (STORES_ROWS) {
      const coordinate at = {origin.b,       origin.f + bundle * WIDTH, 0, origin.z,
                             origin.y + row, origin.x + first};
      store_row(fused, given.output, given.output_view, windows, results, at,
                (int)tile.output_columns - first);
    } else {
      put_bundles(pooled + bundle * (int)tile.output_pitch + first * column_pitch + row, column_pitch,
                  results, COLUMNS);
    }
  }
  if (STORES_ROWS) return;
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int item = first_item; item < tile.writing.count; item += items) {
    int column;
    const int bundle = split(tile.writing, item, &column);
    piece results[ROWS * pieces];
#pragma unroll
    for (int row = 0; row < ROWS; ++row)
      get_bundle(results + row * pieces,
                 pooled + bundle * (int)tile.output_pitch + column * column_pitch + row);
    store_column(fused, given.output, given.output_view, windows, results,
                 advanced(advanced(origin, AXIS_F, bundle * WIDTH), AXIS_X, column));
  }
}
