// Nearest neighbour. An item looks up the input columns of its cell once, and then copies them from one
// picked row after another. cells.cl has the options.

#include "common/read_ahead.cl"
#include "common/transfer.cl"
#include "resample/exact_fill.cl"
#include "resample/gpu/cells.cl"
#include "resample/gpu/nearest_arguments.h"

INLINE void pick_cell(const global input_type* input, view input_view, view output_view, cell own,
                      sampler taps, float4 fill, resample_exact_fill exact_fill,
                      const epilogue_state* fused) {
  const window layer = window_at(&taps, AXIS_Z, own.plane.z, 1);

  const global input_type* column[LANES];
  uint filled_lanes = 0, pad_lanes = 0;
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    const window from = window_at(&taps, AXIS_X, own.x[lane], 1);
    column[lane] = input + (lane_origin(&own, lane, input_view) + from.first * x_stride(input_view) +
                            (INPUT_RANK > 4 ? layer.first * z_stride(input_view) : 0));
    filled_lanes |= (uint)(from.coverage * layer.coverage == 0.0f) << lane;
    pad_lanes |= (uint)(reads_pad(&taps, from) || reads_pad(&taps, layer)) << lane;
  }

#pragma unroll 4
  for (int y = own.plane.y; y < own.y_end; ++y) {
    const window row = window_at(&taps, AXIS_Y, y, 1);
    const uint is_filled = row.coverage == 0.0f ? ~0U : filled_lanes,
               is_pad = reads_pad(&taps, row) ? ~0U : pad_lanes;
    input_type picked[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; lane += COLUMN_LANES) {
      // `displaced` is assembly, which would keep the compiler from grouping these loads with an epilogue's.
      const index_t stride = y_stride(input_view);
      input_load_run(
          picked + lane,
          HAS_EPILOGUE ? column[lane] + row.first * stride : displaced(column[lane], row.first, stride),
          COLUMN_LANES, COLUMN_LANES);
    }

#pragma unroll
    for (int slot = 0; slot < SLOTS; ++slot) {
      if (!own.in_row[slot]) continue;

      output_type results[WIDTH];
      if ((is_filled | is_pad) == 0 && is_plain_run(&own, slot, output_view)) {
        transfer_run(fused, results, picked + slot * WIDTH, WIDTH, 0, lane_coordinate(&own, slot * WIDTH, y),
                     RUN_AXIS);
        store_run(&own, slot, y, results);
        continue;
      }
#pragma unroll
      for (int step = 0; step < WIDTH; ++step) {
        const int lane = slot * WIDTH + step;
        const coordinate at = lane_coordinate(&own, lane, y);
        results[step] = !is_live(output_view, at) ? 0
                        : is_filled >> lane & 1
                            ? filled_element(fused, fill, exact_fill, at)
                            : transfer(fused, is_pad >> lane & 1 ? 0 : picked[lane], 0, at);
      }
      store_run(&own, slot, y, results);
    }
  }
}

KERNEL void resample_nearest(resample_nearest_arguments given, const epilogue_state* fused) {
  read_ahead(given.input, given.stream);
  cell own;
  if (find_cell(&own, given.grid, given.output_view, destination_of(given.output, given.grid))) {
    pick_cell(given.input, given.input_view, given.output_view, own, sampler_for(given.windows, 0),
              given.fill, given.exact_fill, fused);
  }
  write_stage(given.output, given.output_view, given.grid);
}
