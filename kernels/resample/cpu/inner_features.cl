// Resampling on CPUs where features are innermost, and many. A vector is some features of one pixel, so both
// passes are plain vector arithmetic at any ratio. See tiles.cl.
//
// SAME_TYPE  the input and the output have one type

#include "resample/cpu/inner_features_arguments.h"
#include "resample/cpu/levels.cl"
#include "resample/cpu/tiles.cl"

// Nearest can bypass the stage if it leaves its elements as they are.
#define MOVES (TAPS == 1 && SAME_TYPE && !HAS_EPILOGUE && !HAS_FILL)

// Filters the elements from `begin` to `end` of a row into `line`.
INLINE void filter_line(local floats* line, row_source from, const sampler* taps, const row_taps* along,
                        index_t begin, index_t end) {
  const index_t loadable = loadable_end(from, along);
  index_t position = begin;
  floats sums[4];
  for (; position + 4 * LANES <= min(end, loadable); position += 4 * LANES, line += 4) {
    filter_down(sums, 4, from, taps, along, position, 0);
    line[0] = sums[0], line[1] = sums[1], line[2] = sums[2], line[3] = sums[3];
  }
  for (; position < end; position += LANES) {
    if (position + LANES <= loadable) {
      filter_down(sums, 1, from, taps, along, position, 0);
    } else {
      filter_down(sums, 1, from, taps, along, position, 1);
    }
    *line++ = sums[0];
  }
}

INLINE floats filter_across(const local float* samples, index_t pixel, const sampler* taps, window columns) {
  floats sum = weighted(fixed_weight(taps, columns, 0), load_local(samples));
  if (TAPS > 1) sum = with_taps(sum, fixed_weight(taps, columns, 1), load_local(samples + pixel));
  float carried[LANES] = {0.0f};
  for (index_t tap = min(KEPT_TAPS, 2); tap < columns.taps; ++tap) {
    sum = with_taps(sum, weight_of(taps, columns, tap), load_local(samples + tap * pixel));
    carry_at(tap, carried, (float*)&sum, LANES);
  }
  add_carried(carried, (float*)&sum, LANES);
  return byte_results(sum);
}

// The last vector of a pixel is moved back to be whole. In a blocked layout the loop's length is a constant.
#define CHANNELS (OUTPUT_INNER_BLOCK > 1 ? OUTPUT_INNER_BLOCK : grid.channels)
#define FOR_EACH_VECTOR(channel)                       \
  for (index_t next = 0, channel = 0; next < CHANNELS; \
       next += LANES, channel = min(next, (index_t)CHANNELS - LANES))

KERNEL void resample_inner_features(resample_inner_features_arguments given, const epilogue_state* fused,
                                    index_t task) {
  const view input_view = given.input_view, output_view = given.output_view;
  const resample_tile_grid grid = given.grid;
  const sampler taps = sampler_for(given.windows, 0);
  const tile own = find_tile(grid, output_view, task);
  const index_t pixel = input_view.strides.stride.x;
  const window left = window_at(&taps, AXIS_X, own.x, TAPS),
               right = window_at(&taps, AXIS_X, own.x_end - 1, TAPS);
  const index_t begin = min(left.first, right.first) * pixel;
  const index_t end = (max(left.first, right.first) + left.taps - 1) * pixel + grid.channels;

  for (index_t plane = own.plane; plane < own.plane_end; ++plane) {
    coordinate at = plane_corner(grid, plane);
    const row_source from = tensor_rows(given.input, input_view, given.input_size, at);
    row_taps along = {window_at(&taps, AXIS_Z, at.z, 0)};
    const index_t elements = at.b < output_view.extent.b ? output_view.extent.f - at.f : 0;

    for (at.y = own.y; at.y < own.y_end; ++at.y) {
      move_to_row(&along, &taps, grid, at.y);
      const bool moves = MOVES && elements >= CHANNELS;
      if (!moves) filter_line(given.stage, from, &taps, &along, begin, end);
      at.x = own.x;
      global output_type* to = given.output + output_offset(output_view, at);

#if MOVES
      const global input_type* row = given.input + row_offset(from, along.layers.first, along.rows.first);
      for (; moves && at.x < own.x_end; ++at.x, to += output_view.strides.stride.x) {
        const global input_type* picked = row + window_at(&taps, AXIS_X, at.x, 1).first * pixel;
        FOR_EACH_VECTOR(channel) store_output(to + channel, load_input(picked + channel));
      }
#endif
      for (; at.x < own.x_end; ++at.x, to += output_view.strides.stride.x) {
        const window columns = window_at(&taps, AXIS_X, at.x, TAPS);
        const local float* samples = (const local float*)given.stage + (columns.first * pixel - begin);
        const bool is_filled =
            HAS_FILL && along.layers.coverage * along.rows.coverage * columns.coverage == 0.0f;
        FOR_EACH_VECTOR(channel) {
          const coordinate first = advanced(at, AXIS_F, channel);
          // With this many features the fill value is a scalar.
          floats values = is_filled ? given.fill.w : filter_across(samples + channel, pixel, &taps, columns);
          if (OUTPUT_INNER_BLOCK == 1 || channel + LANES <= elements) {
            values = with_epilogue(fused, values, first, AXIS_F);
          } else {
            values = with_partial_epilogue(fused, values, elements - channel, first, AXIS_F);
          }
          store_output(to + channel, from_floats(values));
        }
      }
    }
  }
}
