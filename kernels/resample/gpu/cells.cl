// How resample_nearest and resample_interpolate share out the output.
//
// Here a row of the output is x together with the channels that are interleaved with it: none in a planar
// layout, and one block in a blocked layout. An item makes a cell, which is SLOTS runs of WIDTH adjacent
// elements in each of a few rows. Each of a row's SLOTS * WIDTH elements is a lane. Adjacent items take
// adjacent runs. Numbers of items, and positions in a row, fit in an int.
//
// SLOTS, WIDTH  as above
// RUN_FORM      what a run spans: one of the four values below
// CHANNEL_AXIS  the axis of the channels: f, or b where the batch is innermost
// PIXEL         the input's stride along x, or 0 if it is known only at run time
// STAGED        see stage.cl
#pragma once

#include "common/epilogue.cl"
#include "resample/gpu/stage.cl"
#include "resample/samples.cl"

#define ALONG_X 0         // Pixels of one channel.
#define ALONG_CHANNELS 1  // Channels of one pixel.
#define MIXED 2           // Whatever is adjacent in memory: a run may go on into the next pixel.
#define WHOLE_PIXELS 3    // Pixels. The slots are the three features of the same pixels.

#define LANES (SLOTS * WIDTH)
// A staged run of two is a pair of whole pixels. In a row of odd length, the last pair is one pixel twice.
#define HAS_PAIRS (STAGED && WIDTH == 2)

typedef struct {
  coordinate plane;  // With y at the first row, and x and the channel at 0.
  int y_end;
  int x[LANES], channel[LANES];
  bool in_row[SLOTS];     // A slot past the row's end repeats the first run, and stores nothing.
  destination to[SLOTS];  // In the first row.
  index_t row_step;
} cell;

// Lanes that share their window along x form a column: a run of channels, the features of a pixel, or else
// each lane alone.
#define COLUMN_LANES (RUN_FORM == ALONG_CHANNELS ? WIDTH : RUN_FORM == WHOLE_PIXELS ? 3 : 1)

INLINE int lane_of(int column, int member) {
  return RUN_FORM == WHOLE_PIXELS ? member * WIDTH + column : column * COLUMN_LANES + member;
}

INLINE coordinate lane_coordinate(const cell* own, int lane, index_t y) {
  coordinate at = advanced(own->plane, CHANNEL_AXIS, own->channel[lane]);
  at.y = y;
  at.x = own->x[lane];
  return at;
}

// What the digits of an item's number say. The lanes of its cell follow from this.
typedef struct {
  coordinate plane;  // As in `cell`.
  int y_end;
  int segment, in_segment, first_channel;
  index_t shift;  // From an offset in the output to one in the destination, in the cell's first row.
  index_t row_step;
} cell_origin;

// Returns false for the items that have no cell. `item` is the item's number in its group.
INLINE bool find_origin(cell_origin* origin, int item, cell_grid grid, view output) {
#if STAGED
  const int group_items = grid.stage.group_strips * grid.items_per_row.divisor;
  int number = group_index() * group_items + item;
  origin->in_segment = take_small_digit(&number, grid.items_per_row);
  origin->segment = take_small_digit(&number, grid.segments);
  index_t first_row;
  const stretches group = group_stretches(grid, output, &first_row);
  const index_t rows_down = first_row_of(number, grid, output) - first_row;
  origin->shift = (group.begin & (output_chunk - 1)) - group.begin +
                  rows_down * (grid.stage.pitch - grid.stage.row_elements);
  origin->row_step = grid.stage.pitch;
#else
  const int group_items = get_local_size(0);
  int number = group_index() * group_items + item;
  origin->in_segment = take_small_digit(&number, grid.items_per_row);
  origin->segment = origin->shift = 0;
  origin->row_step = OUTPUT_INNER_AXIS == AXIS_Y ? 1 : output.strides.stride.y;
#endif
  const int y = take_small_digit(&number, grid.strips) * grid.rows;
  const int z = OUTPUT_RANK > 4 ? take_small_digit(&number, grid.depth) : 0;
  origin->first_channel = take_small_digit(&number, grid.channel_groups) * grid.channels.divisor;
  origin->plane = advanced((coordinate){0, 0, 0, z, y, 0}, AXIS_B + AXIS_F - CHANNEL_AXIS, number);
  origin->y_end = min(y + (int)grid.rows, (int)output.extent.y);
  return number < grid.planes && (!STAGED || item < group_items);
}

// Where in its row a run starts. That may be past the row's end.
INLINE int run_start(cell_origin origin, cell_grid grid, int slot) {
  const int runs_before = RUN_FORM == WHOLE_PIXELS ? origin.segment : origin.segment * SLOTS + slot;
  return (origin.in_segment + runs_before * (int)grid.items_per_row.divisor) * WIDTH;
}

// The element `step` of a run, in the cell's first row.
INLINE coordinate run_element(cell_origin origin, cell_grid grid, int slot, int step) {
  const int start = run_start(origin, grid, slot);
  int x = (start < grid.row_length ? start : 0) + (RUN_FORM == ALONG_CHANNELS ? 0 : step);
  if (HAS_PAIRS) x = min(x, (int)grid.row_length - 1);
  const int channel =
      RUN_FORM == WHOLE_PIXELS
          ? slot
          : origin.first_channel + (RUN_FORM == ALONG_X ? 0 : take_small_digit(&x, grid.channels));
  origin.plane.x = x;
  return advanced(origin.plane, CHANNEL_AXIS, channel + (RUN_FORM == ALONG_CHANNELS ? step : 0));
}

// Returns false for the items that have no cell. `base` comes from `destination_of`.
INLINE bool find_cell(cell* own, cell_grid grid, view output, destination base) {
  cell_origin origin;
  const bool exists = find_origin(&origin, get_local_id(0), grid, output);
  own->plane = origin.plane;
  own->y_end = origin.y_end;
  own->row_step = origin.row_step;
#pragma unroll
  for (int slot = 0; slot < SLOTS; ++slot) {
#pragma unroll
    for (int step = 0; step < WIDTH; ++step) {
      const coordinate at = run_element(origin, grid, slot, step);
      own->x[slot * WIDTH + step] = (int)at.x;
      own->channel[slot * WIDTH + step] = (int)component(at, CHANNEL_AXIS);
    }
    own->in_row[slot] = run_start(origin, grid, slot) < grid.row_length &&
                        own->channel[slot * WIDTH] < component(output.stored, CHANNEL_AXIS);
    own->to[slot] = base + (output_offset(output, run_element(origin, grid, slot, 0)) + origin.shift);
  }
  return exists;
}

// Where a lane's column starts in the input, at z = y = x = 0. A block tail reads the first channel instead.
INLINE index_t lane_origin(const cell* own, int lane, view input) {
  coordinate at = lane_coordinate(own, lane, 0);
  at.b = at.b < input.extent.b ? at.b : 0;
  at.f = at.f < input.extent.f ? at.f : 0;
  at.z = at.x = 0;
  return input_offset(input, at);
}

// Where PIXEL gives the stride, the taps of a window are constant offsets from one address.
INLINE index_t x_stride(view input) { return PIXEL != 0 ? PIXEL : input.strides.stride.x; }
INLINE index_t y_stride(view input) { return INPUT_INNER_AXIS == AXIS_Y ? 1 : input.strides.stride.y; }
INLINE index_t z_stride(view input) { return INPUT_INNER_AXIS == AXIS_Z ? 1 : input.strides.stride.z; }

// The axis along which the epilogue may take a whole run.
#define RUN_AXIS (RUN_FORM == ALONG_CHANNELS ? CHANNEL_AXIS : AXIS_X)

INLINE bool is_half_pair(const cell* own) { return HAS_PAIRS && own->x[0] == own->x[WIDTH - 1]; }

// True if the run lies along RUN_AXIS, and none of it in a block tail.
INLINE bool is_plain_run(const cell* own, int slot, view output) {
  return (RUN_FORM != MIXED || WIDTH == 1) && !(HAS_EPILOGUE && is_half_pair(own)) &&
         is_live(output, lane_coordinate(own, slot * WIDTH + WIDTH - 1, 0));
}

INLINE void store_run(const cell* own, int slot, index_t y, const output_type* run) {
  const destination to = own->to[slot] + (y - own->plane.y) * own->row_step;
#if STAGED
  to[0] = run[0];
  if (HAS_PAIRS) to[is_half_pair(own) ? 0 : 3] = run[WIDTH - 1];
#else
  output_store_run(to, run, WIDTH, WIDTH);
#endif
}

// Applies the epilogue to a row of the cell, zeroes block tails, and stores.
INLINE void store_row(view tensor, const cell* own, index_t y, float* values, const epilogue_state* fused) {
#pragma unroll
  for (int slot = 0; slot < SLOTS; ++slot) {
    float* run = values + slot * WIDTH;
    if (!own->in_row[slot]) continue;
    if (is_plain_run(own, slot, tensor)) {
      epilogue_run(fused, run, WIDTH, lane_coordinate(own, slot * WIDTH, y), RUN_AXIS);
    } else {
#pragma unroll
      for (int step = 0; step < WIDTH; ++step) {
        const coordinate at = lane_coordinate(own, slot * WIDTH + step, y);
        run[step] = is_live(tensor, at) ? epilogue(fused, run[step], at) : 0.0f;
      }
    }
    output_type results[WIDTH];
#pragma unroll
    for (int step = 0; step < WIDTH; ++step) results[step] = result_of(run[step]);
    store_run(own, slot, y, results);
  }
}
