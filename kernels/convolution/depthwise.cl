// Convolution with few features in each group, most often one. An item makes ITEM_HEIGHT by ITEM_WIDTH
// outputs of one run of features, and reads each input under them once. With a dilation, its outputs along
// that axis are one. With MIXING, the run lies in one group, and every feature of an input run adds to all of
// it.
//
// 8-bit products are summed as floats, which is exact for the windows that the planner lets in.

#define COLUMNS ((ITEM_WIDTH - 1) * STRIDE_X + WINDOW_X)
#define ROWS ((ITEM_HEIGHT - 1) * STRIDE_Y + WINDOW_Y)

#if RUN_LENGTH == 1
typedef float floats;
#else
typedef JOIN(float, RUN_LENGTH) floats;
#endif

typedef union {
  floats vector;
  float at[RUN_LENGTH];
} lanes;

typedef struct {
  index_t stride_z, window_z, dilation_z, pad_z, pad_y, pad_x, zero_point;
  // The last input position that a window reads. An item at the edge stops there, since a halo does too.
  index_t last_y, last_x;
  index_t group_inputs;
} depthwise_sizes;

INLINE lanes read_lanes(const global input_type* input, const view* input_view, coordinate at,
                        const depthwise_sizes* sizes, index_t room) {
  // A position outside is read at the nearest one and then dropped. Without a branch, the reads are all under
  // way together.
  const coordinate wanted = at;
  at.x = BOUNDS_TESTS ? clamp(at.x, (index_t)0, input_view->extent.x - 1) : min(at.x, sizes->last_x);
  at.y = BOUNDS_TESTS ? clamp(at.y, (index_t)0, input_view->extent.y - 1) : min(at.y, sizes->last_y);
  const bool present = !BOUNDS_TESTS || (at.x == wanted.x & at.y == wanted.y);
  input_type run[RUN_LENGTH];
  read_run(run, input + input_offset(*input_view, at), RAGGED ? room : RUN_LENGTH);
  lanes values;
#pragma unroll
  for (int i = 0; i < RUN_LENGTH; ++i) {
    const float value = HAS_ZERO_POINT ? input_to_float(run[i]) - sizes->zero_point : input_to_float(run[i]);
    values.at[i] = present ? value : 0;
  }
  return values;
}

// `corner` is where the window of the item's first output starts.
INLINE void add_plane(lanes sums[ITEM_HEIGHT][ITEM_WIDTH], const global input_type* input,
                      const view* input_view, coordinate corner, const depthwise_sizes* sizes, index_t room,
                      const global floats* weights, index_t runs) {
#if ITEM_HEIGHT > 1 || WINDOW_Y <= 3
#pragma unroll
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
    for (int y = 0; y < ITEM_HEIGHT; ++y) {
      const int tap_y = row - y * STRIDE_Y;
      if (tap_y < 0 || tap_y >= WINDOW_Y) continue;
#pragma unroll
      for (int tap_x = 0; tap_x < WINDOW_X; ++tap_x) {
        const index_t tap = (tap_y * WINDOW_X + tap_x) * (MIXING ? sizes->group_inputs : 1);
#pragma unroll
        for (int from = 0; from < (MIXING ? RUN_LENGTH : 1); ++from) {
          const floats weight = weights[(tap + from) * runs];
#pragma unroll
          for (int x = 0; x < ITEM_WIDTH; ++x) {
            const lanes value = values[x * STRIDE_X + tap_x];
            sums[y][x].vector += (MIXING ? (floats)value.at[from] : value.vector) * weight;
          }
        }
      }
    }
  }
}

typedef struct {
  divider runs, across, down, deep, group_outputs;
} depthwise_grid;

KERNEL void convolve_depthwise(const global input_type* restrict input, view input_view,
                               global output_type* restrict output, view output_view,
                               const global floats* restrict weights, const global sum_type* restrict starts,
                               depthwise_sizes sizes, depthwise_grid items, const epilogue_state* fused) {
  // Neighbouring items take neighbours in memory.
  index_t number = item_index(), run = FEATURES_FIRST ? take_digit(&number, items.runs) : 0;
  coordinate first = {0};
  first.x = take_digit(&number, items.across) * ITEM_WIDTH;
  first.y = take_digit(&number, items.down) * ITEM_HEIGHT;
  if (INPUT_RANK == 5) first.z = take_digit(&number, items.deep);
  if (!FEATURES_FIRST) run = take_digit(&number, items.runs);
  first.f = run * RUN_LENGTH;
  first.b = number;
  if (first.b >= output_view.extent.b) return;

  const index_t room = output_view.extent.f - first.f;
  coordinate corner = first;
  const index_t group_inputs = MIXING ? sizes.group_inputs : 1;
  const index_t first_input =
      MIXING || RUN_LENGTH == 1 ? quotient(first.f, items.group_outputs) * group_inputs : first.f;
  corner.y = first.y * STRIDE_Y - sizes.pad_y;
  corner.x = first.x * STRIDE_X - sizes.pad_x;
  lanes sums[ITEM_HEIGHT][ITEM_WIDTH] = {{{0}}};
  for (int tap_z = 0; tap_z < (INPUT_RANK == 5 ? sizes.window_z : 1); ++tap_z) {
    corner.z = INPUT_RANK == 5 ? first.z * sizes.stride_z - sizes.pad_z + tap_z * sizes.dilation_z : 0;
    if (INPUT_RANK == 5 && (corner.z < 0 || corner.z >= input_view.extent.z)) continue;
#pragma unroll 1
    for (index_t within = 0; within < group_inputs; within += RUN_LENGTH) {
      const index_t position = tap_z * WINDOW_Y * WINDOW_X * group_inputs + within;
      corner.f = first_input + within;
      add_plane(sums, input, &input_view, corner, &sizes, room, weights + position * items.runs.divisor + run,
                items.runs.divisor);
    }
  }

#pragma unroll
  for (int y = 0; y < ITEM_HEIGHT; ++y) {
#pragma unroll
    for (int x = 0; x < ITEM_WIDTH; ++x) {
      coordinate at = first;
      at.y += y;
      at.x += x;
      sum_type totals[RUN_LENGTH];
#pragma unroll
      for (int i = 0; i < RUN_LENGTH; ++i) totals[i] = (sum_type)sums[y][x].at[i] + starts[first.f + i];
      if (at.y < output_view.extent.y && at.x < output_view.extent.x)
        finish_and_store_run(output, &output_view, fused, totals, at, room);
    }
  }
}
