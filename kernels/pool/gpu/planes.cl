// Sliding windows on packed planes of narrow elements, at any alignment. A group's tile is one stretch of the
// output, and needs one stretch of the input. Both are staged. An item makes a cell of ROWS by COLUMNS
// outputs. It reads each input row under them as whole words and pools it along x, and then pools along y.
//
// CHANNELS      the features that are interleaved in a plane, as in an RGB image
// COLUMNS       the windows of a cell along x
// COLUMN_SPAN   the input columns that those span
// FULL_WINDOWS  every average divides by the size of the window
// MARGIN        the chunks before and after the staged input, into which a cell's row may reach

#include "common/stage.cl"
#include "pool/gpu/column.cl"
#include "pool/gpu/planes_arguments.h"

// A line is the part of an input row under a cell.
enum {
  pixel_bytes = CHANNELS * INPUT_BYTES,
  line_words = (COLUMN_SPAN * pixel_bytes + 3) / 4,
  // A line may start inside a word.
  loaded_words = (COLUMN_SPAN * pixel_bytes + 7 - INPUT_BYTES) / 4,
  cell_width = COLUMNS * CHANNELS
};

// A row of cells. `y` is its first output row.
typedef struct {
  index_t plane;
  int z, y;
} cell_row;

INLINE cell_row find_row(pool_cells cells, index_t number) {
  const int y = (int)take_digit(&number, cells.down) * ROWS, z = (int)take_digit(&number, cells.layers);
  return (cell_row){number, z, y};
}

// Rows too are numbered through all planes.
INLINE index_t input_row(pool_geometry windows, index_t plane, index_t z, index_t y) {
  return (plane * windows.z.input + z) * windows.y.input + y;
}
INLINE index_t output_row(pool_geometry windows, cell_row row, index_t y) {
  return (row.plane * windows.z.output + row.z) * windows.y.output + y;
}

INLINE uint neutral_word(void) {
  const input_type element = neutral_element(), run[4] = {element, element, element, element};
  return input_word(run, 0);
}

// The bits of a word that lie before its byte `end`.
INLINE uint bits_before(int end) { return (uint)(1UL << 8 * clamp(end, 0, 4)) - 1; }

// Loads the line that starts at byte `start` of the stage. Only the bits of `masks` lie in the input.
INLINE void load_line(uint* words, const local uint* stage, int start, const uint* masks) {
  const local uint* from = (const local uint*)((const local char*)stage + (start & -4));
  uint loaded[line_words + 1] = {0};
#pragma unroll
  for (int each = 0; each < loaded_words; ++each) loaded[each] = from[each];
#pragma unroll
  for (int each = 0; each < line_words; ++each) {
    const uint word = shifted_pair(loaded[each], loaded[each + 1], (uint)start * 8);
    words[each] = (word & masks[each]) | (neutral_word() & ~masks[each]);
  }
}

#if MODE == MAXIMUM && !INPUT_IS_FLOAT

// Integers are compared at the top of an int. The elements that remain below them cannot change which is the
// greatest, so one shift unpacks each. Flipping the top bit makes an unsigned element sort as a signed one.
enum { spare_bits = 32 - 8 * INPUT_BYTES };
#define TOP_BITS ((input_type)-1 < 0 ? 0 : INPUT_BYTES == 1 ? 0x80808080U : 0x80008000U)

INLINE partial partial_at(const uint* words, int position) {
  const int bit = position * 8 * INPUT_BYTES;
  return (partial)((words[bit / 32] ^ TOP_BITS) << (spare_bits - bit % 32));
}
INLINE partial plain_partial(partial whole) { return (input_type)(((uint)whole ^ TOP_BITS) >> spare_bits); }

#else

INLINE partial partial_at(const uint* words, int position) {
  return partial_of(input_element(words, position));
}
INLINE partial plain_partial(partial whole) { return whole; }

#endif

// Pools one channel of a line along x.
INLINE void pool_line(partial* results, const uint* words, int channel) {
#if MODE != MAXIMUM && INPUT_BYTES == 1
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    uint weights[line_words] = {0};
#pragma unroll
    for (int tap = 0; tap < WINDOW_X; ++tap) {
      const int byte = (column * STRIDE_X + tap * DILATION_X) * CHANNELS + channel;
      weights[byte / 4] |= 1U << byte % 4 * 8;
    }
    // Signed bytes are summed with 128 added to each.
    const bool is_signed = (input_type)-1 < 0;
    int sum = is_signed ? -128 * WINDOW_X : 0;
#pragma unroll
    for (int each = 0; each < line_words; ++each) {
      if (weights[each] != 0)
        sum = add_four_products(sum, weights[each], words[each] ^ (is_signed ? 0x80808080U : 0));
    }
    results[column] = sum;
  }
#else
  partial values[COLUMN_SPAN], ends[COLUMN_SPAN];
#pragma unroll
  for (int each = 0; each < COLUMN_SPAN; ++each) values[each] = partial_at(words, each * CHANNELS + channel);
  slide(results, values, ends, COLUMNS, WINDOW_X, STRIDE_X, DILATION_X);
#endif
}

// Pools the cell whose first output is `at`. `plane_start` is the byte of the stage at which its input plane
// would begin. `results` holds column after column.
INLINE void pool_cell(partial* results, const local uint* stage, int plane_start, pool_geometry windows,
                      coordinate at) {
  const int left = (int)window_start(windows.x, at.x) * pixel_bytes, top = (int)window_start(windows.y, at.y),
            front = (int)window_start(windows.z, at.z), row_bytes = (int)windows.x.input * pixel_bytes;
  uint masks[line_words];
#pragma unroll
  for (int each = 0; each < line_words; ++each)
    masks[each] = bits_before(row_bytes - left - 4 * each) & ~bits_before(-left - 4 * each);
  const row_set inside = (row_set)positions_within(top, ROW_SPAN, windows.y.input);

  partial rows[cell_width][ROW_SPAN], ends[ROW_SPAN];
#pragma unroll
  for (int row = 0; row < ROW_SPAN; ++row) {
#pragma unroll
    for (int layer = 0; layer < WINDOW_Z; ++layer) {
      const int z = front + layer * DILATION_Z;
      const int start = plane_start + left + (z * (int)windows.y.input + top) * row_bytes + row * row_bytes;
      // The margin before the input stands in for a row in a pad.
      const bool exists = (inside >> row & 1) & (WINDOW_Z == 1 || is_within(z, windows.z.input));
      uint words[line_words];
      load_line(words, stage, exists ? start : 0, masks);
#pragma unroll
      for (int channel = 0; channel < CHANNELS; ++channel) {
        partial line[COLUMNS];
        pool_line(line, words, channel);
#pragma unroll
        for (int column = 0; column < COLUMNS; ++column) {
          partial* whole = &rows[column * CHANNELS + channel][row];
          *whole = layer == 0 ? line[column] : combined(*whole, line[column]);
        }
      }
    }
  }
#pragma unroll
  for (int each = 0; each < cell_width; ++each)
    slide(results + each * ROWS, rows[each], ends, ROWS, WINDOW_Y, STRIDE_Y, DILATION_Y);
}

// Finishes a cell, and stages as much of it as lies in the output.
INLINE void stage_cell(const epilogue_state* fused, local output_type* to, const partial* results,
                       pool_geometry windows, coordinate first) {
  const int rows = (int)(windows.y.output - first.y), columns = (int)(windows.x.output - first.x);
  const index_t deep = taps_of(windows.z, first.z).counted;
  const row_set counted = counted_rows(windows.y, first.y);
  divisor across[COLUMNS];
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column)
    across[column] = divisor_of(deep * taps_of(windows.x, first.x + column).counted);
#pragma unroll
  for (int row = 0; row < ROWS; ++row, to += (int)windows.x.output * CHANNELS) {
    const divisor down = divisor_of(rows_in_window(counted, row));
#pragma unroll
    for (int each = 0; each < cell_width; ++each) {
      const int column = each / CHANNELS;
      coordinate at = advanced(first, AXIS_F, each % CHANNELS);
      at.y += min(row, rows - 1), at.x += min(column, columns - 1);
      const output_type result = finished(
          fused, plain_partial(results[each * ROWS + row]),
          FULL_WINDOWS ? divisor_of(WINDOW_Z * WINDOW_Y * WINDOW_X) : product(down, across[column]), at);
      if (row < rows && column < columns) to[each] = result;
    }
  }
}

KERNEL void pool_planes(pool_planes_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = fixed_geometry(given.windows);
  const pool_cells cells = given.cells;
  const int item = (int)get_local_id(0), items = (int)get_local_size(0);
  const int input_width = (int)windows.x.input * CHANNELS, output_width = (int)windows.x.output * CHANNELS;

  const index_t first_row = group_index() * cells.tile_rows;
  const int row_count = (int)min(cells.tile_rows, cells.all_rows - first_row);
  const cell_row first = find_row(cells, first_row), last = find_row(cells, first_row + row_count - 1);
  const index_t top = input_row(windows, first.plane, max(window_start(windows.z, first.z), (index_t)0),
                                max(window_start(windows.y, first.y), (index_t)0));
  const index_t bottom = input_row(windows, last.plane, taps_of(windows.z, last.z).end - 1,
                                   min(window_start(windows.y, last.y) + ROW_SPAN, windows.y.input));
  const index_t output_top = output_row(windows, first, first.y),
                output_bottom = output_row(windows, last, min((index_t)last.y + ROWS, windows.y.output));
  const index_t source = given.input_origin + top * input_width,
                target = given.output_origin + output_top * output_width;

  local uint* stage = (local uint*)given.input_stage;
#pragma unroll 1
  for (int each = item; each < loaded_words; each += items) stage[each] = neutral_word();
  const local input_type* staged = stage_input(given.input_stage + MARGIN, given.input, given.input_size,
                                               source, (int)(bottom - top) * input_width, STREAMED);
  const int lead = (int)((const local char*)staged - (const local char*)stage);
  local output_type* results_stage = staged_output(given.output_stage, target);

#pragma unroll 1
  for (int cell = item; cell < row_count * (int)cells.across.divisor; cell += items) {
    int number = cell;
    const int x = take_small_digit(&number, cells.across) * COLUMNS;
    const cell_row own = find_row(cells, first_row + number);
    coordinate at = {own.plane, 0, 0, own.z, own.y, x};
    at.f = take_digit(&at.b, cells.features);
    partial results[cell_width * ROWS];
    pool_cell(results, stage,
              lead + (int)(input_row(windows, own.plane, 0, 0) - top) * input_width * INPUT_BYTES, windows,
              at);
    stage_cell(
        fused,
        results_stage + ((int)(output_row(windows, own, own.y) - output_top) * output_width + x * CHANNELS),
        results, windows, at);
  }
  const stretches written = {
      .begin = target, .length = (output_bottom - output_top) * output_width, .count = 1};
  write_stretches(given.output, results_stage, written, true);
}
