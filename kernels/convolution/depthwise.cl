// Convolution with few features in each group, most often one. An item makes a cell of several output pixels
// for one run of features, and reads each input under them once. 8-bit products are summed as floats, which
// is exact for the windows that the planner lets in.
//
// CELL_HEIGHT, CELL_WIDTH         the pixels of a cell. It is one pixel long along an axis with a dilation.
// WINDOW_Y, STRIDE_Y, DILATION_Y  the windows; the same for X
// MIXING                          groups have several inputs. A run then lies within one group, and
//                                 each input feature adds to all of the run.
// FEATURES_FIRST                  neighbouring items take neighbouring runs, not neighbouring cells
// ALL_RUNS                        an item makes every run of its cell, and finds the pixels' addresses once
// BOUNDS_TESTS                    windows may leave the input, and it has no halo of zeros
// RAGGED                          the last run is short
// HAS_ZERO_POINT                  the input has a zero point

#include "convolution/depthwise_arguments.h"
#include "convolution/runs.cl"

// The input pixels that an item reads.
#define COLUMNS ((CELL_WIDTH - 1) * STRIDE_X + WINDOW_X)
#define ROWS ((CELL_HEIGHT - 1) * STRIDE_Y + WINDOW_Y)

#if RUN_LENGTH == 1
typedef float floats;
#else
typedef JOIN(float, RUN_LENGTH) floats;
#endif

typedef union {
  floats vector;
  float at[RUN_LENGTH];
} lanes;

// `room` features exist from `at.f` on.
INLINE lanes read_lanes(const global input_type* input, const view* input_view, coordinate at,
                        const depthwise_sizes* sizes, index_t room) {
  // A position outside the input is read at the nearest one inside, and then dropped. That needs no branch,
  // so all the reads can be under way together.
  const coordinate wanted = at;
  at.x = BOUNDS_TESTS ? clamp(at.x, (index_t)0, input_view->extent.x - 1) : min(at.x, sizes->last_x);
  at.y = BOUNDS_TESTS ? clamp(at.y, (index_t)0, input_view->extent.y - 1) : min(at.y, sizes->last_y);
  const bool present = !BOUNDS_TESTS || (at.x == wanted.x & at.y == wanted.y);
  const global input_type* source = input + input_offset(*input_view, at);
  // On a GPU, elements that share a word are dropped together.
  const int bytes = input_bytes * RUN_LENGTH;
  const bool by_words = WIDE_ACCESS && !RAGGED && !HAS_ZERO_POINT && bytes >= 4;
  uint words[LONGEST_RUN];
  input_type run[RUN_LENGTH];
  if (by_words) load_words(words, source, bytes, access_bytes(bytes, bytes));
  if (!by_words) read_run(run, source, RAGGED ? room : RUN_LENGTH);
#pragma unroll
  for (int i = 0; i < (by_words ? bytes / 4 : 0); ++i) words[i] = present ? words[i] : 0;
  lanes values;
#pragma unroll
  for (int i = 0; i < RUN_LENGTH; ++i) {
    const float value = input_to_float(by_words ? input_element(words, i) : run[i]);
    values.at[i] = !by_words && !present ? 0 : HAS_ZERO_POINT ? value - sizes->zero_point : value;
  }
  return values;
}

// Adds the taps of one input plane to the sums. `corner` is where the cell's first window starts.
INLINE void add_plane(lanes sums[CELL_HEIGHT][CELL_WIDTH], const global input_type* input,
                      const view* input_view, coordinate corner, const depthwise_sizes* sizes, index_t room,
                      const global floats* weights, index_t runs) {
#if CELL_HEIGHT > 1 || WINDOW_Y <= 3
#pragma unroll
#else
#pragma unroll 1
#endif
  for (int row = 0; row < ROWS; ++row) {
    lanes values[COLUMNS];
#pragma unroll
    for (int column = 0; column < COLUMNS; ++column) {
      coordinate at = corner;
      at.y += row * DILATION_Y;
      at.x += column * DILATION_X;
      values[column] = read_lanes(input, input_view, at, sizes, room);
    }
#pragma unroll
    for (int y = 0; y < CELL_HEIGHT; ++y) {
      const int tap_y = row - y * STRIDE_Y;
      if (tap_y < 0 || tap_y >= WINDOW_Y) continue;
#pragma unroll
      for (int tap_x = 0; tap_x < WINDOW_X; ++tap_x) {
        const index_t tap = (tap_y * WINDOW_X + tap_x) * (MIXING ? sizes->group_inputs : 1);
#pragma unroll
        for (int from = 0; from < (MIXING ? RUN_LENGTH : 1); ++from) {
          const floats weight = weights[(tap + from) * runs];
#pragma unroll
          for (int x = 0; x < CELL_WIDTH; ++x) {
            const lanes value = values[x * STRIDE_X + tap_x];
            sums[y][x].vector += (MIXING ? (floats)value.at[from] : value.vector) * weight;
          }
        }
      }
    }
  }
}

// Makes a run of features for the cell that starts at `first`.
INLINE void make_cell(convolution_depthwise_arguments given, const epilogue_state* fused, coordinate first,
                      index_t run) {
  const view input_view = given.input_view, output_view = given.output_view;
  const depthwise_sizes sizes = given.sizes;
  const global floats* weights = (const global floats*)given.weights;
  first.f = run * RUN_LENGTH;
  const index_t room = output_view.extent.f - first.f;
  coordinate corner = first;
  const index_t group_inputs = MIXING ? sizes.group_inputs : 1;
  const index_t first_input =
      MIXING || RUN_LENGTH == 1 ? quotient(first.f, given.group_outputs) * group_inputs : first.f;
  corner.y = first.y * STRIDE_Y - sizes.pad_y;
  corner.x = first.x * STRIDE_X - sizes.pad_x;
  lanes sums[CELL_HEIGHT][CELL_WIDTH] = {{{0}}};
  for (int tap_z = 0; tap_z < (INPUT_RANK == 5 ? sizes.window_z : 1); ++tap_z) {
    corner.z = INPUT_RANK == 5 ? first.z * sizes.stride_z - sizes.pad_z + tap_z * sizes.dilation_z : 0;
    if (INPUT_RANK == 5 && (corner.z < 0 || corner.z >= input_view.extent.z)) continue;
#pragma unroll 1
    for (index_t within = 0; within < group_inputs; within += RUN_LENGTH) {
      const index_t position = tap_z * WINDOW_Y * WINDOW_X * group_inputs + within;
      corner.f = first_input + within;
      add_plane(sums, given.input, &input_view, corner, &sizes, room,
                weights + position * given.items.runs.divisor + run, given.items.runs.divisor);
    }
  }

#pragma unroll
  for (int y = 0; y < CELL_HEIGHT; ++y) {
#pragma unroll
    for (int x = 0; x < CELL_WIDTH; ++x) {
      coordinate at = first;
      at.y += y;
      at.x += x;
      sum_type totals[RUN_LENGTH];
#pragma unroll
      for (int i = 0; i < RUN_LENGTH; ++i) totals[i] = (sum_type)sums[y][x].at[i] + given.starts[first.f + i];
      if (at.y < output_view.extent.y && at.x < output_view.extent.x)
        finish_and_store_run(given.output, &output_view, fused, totals, at, room);
    }
  }
}

KERNEL void convolution_depthwise(convolution_depthwise_arguments given, const epilogue_state* fused) {
  // Neighbouring items take neighbours in memory.
  index_t number = item_index(),
          run = FEATURES_FIRST && !ALL_RUNS ? take_digit(&number, given.items.runs) : 0;
  coordinate first = {0};
  first.x = take_digit(&number, given.items.across) * CELL_WIDTH;
  first.y = take_digit(&number, given.items.down) * CELL_HEIGHT;
  if (INPUT_RANK == 5) first.z = take_digit(&number, given.items.deep);
  if (!FEATURES_FIRST) run = take_digit(&number, given.items.runs);
  first.b = number;
  if (first.b >= given.output_view.extent.b) return;
#if ALL_RUNS
  ONE_TURN_AT_A_TIME
  for (; run < given.items.runs.divisor; ++run) make_cell(given, fused, first, run);
#else
  make_cell(given, fused, first, run);
#endif
}
