// Nearest neighbour. An item looks its columns up once, then copies them from one picked row after another.

INLINE void pick_cell(const global input_type* input, view input_view, view output_view, cell own,
                      sampler taps, float4 fill, integer_fill exact_fill, const epilogue_state* fused) {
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
      // Plain arithmetic leaves the compiler free to gather the loads of an epilogue.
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
                            ? picked_fill(fused, fill, exact_fill, at)
                            : transfer(fused, is_pad >> lane & 1 ? 0 : picked[lane], 0, at);
      }
      store_run(&own, slot, y, results);
    }
  }
}

KERNEL void resample_picks(const global input_type* restrict input, view input_view,
                           global output_type* restrict output, view output_view,
                           cell_grid grid STAGE_PARAMETER, SAMPLER_PARAMETERS, float4 fill,
                           integer_fill exact_fill, input_stream stream, const epilogue_state* fused) {
  read_ahead(input, stream);
  cell own;
  if (find_cell(&own, grid, output_view, DESTINATION))
    pick_cell(input, input_view, output_view, own, SAMPLER_FOR(0), fill, exact_fill, fused);
  WRITE_STAGE();
}
