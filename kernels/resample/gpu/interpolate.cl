// Separable filters, such as linear and cubic. An item walks down its cell. It filters input rows along x,
// and keeps the rows under the current window in registers. So when enlarging, each is filtered once and
// serves several output rows.
//
// TAPS        the taps of a window in y and x, or 0 if they are known only at run time. Then no row is kept
// PREFETCHES  an item asks the cache for all its rows at the start, unless earlier groups have read ahead

#include "common/read_ahead.cl"
#include "resample/gpu/interpolate_arguments.h"
#include "resample/gpu/remake_cell.cl"
#include "resample/gpu/row_filter.cl"
#include "resample/gpu/row_windows.cl"

// Makes `rows` hold the window that starts at `first`, given that it holds the one at *top.
INLINE void slide_window(float rows[KEPT_TAPS][LANES], int* top, const row_filter* filter, int first) {
#if SHARES_CHROMA
  first = window_start(first);
#endif
  if (first < *top || first >= *top + TAPS) {
#pragma unroll
    for (int tap = 0; tap < TAPS; ++tap) filter_row(rows[tap], filter, first + tap);
    *top = first;
  }
#pragma unroll 1
  for (; *top < first; ++*top) {
#pragma unroll
    for (int tap = 1; tap < TAPS; ++tap) {
#pragma unroll
      for (int lane = 0; lane < LANES; ++lane) rows[tap - 1][lane] = rows[tap][lane];
    }
    filter_row(rows[KEPT_TAPS - 1], filter, *top + TAPS);
  }
}

// The second pass: one output row, from the rows under `along_y`.
INLINE void filter_window(float* sums, float rows[KEPT_TAPS][LANES], int* top, const row_filter* filter,
                          window_down along_y) {
  float weights[KEPT_TAPS], carried[LANES] = {0.0f};
#pragma unroll
  for (int tap = 0; tap < KEPT_TAPS; ++tap) weights[tap] = weight_down(filter->taps, along_y, tap);
  if (TAPS != 0) slide_window(rows, top, filter, along_y.first);
  if (TAPS == 0) filter_row(rows[0], filter, along_y.first);
#pragma unroll
  for (int tap = 0; tap < KEPT_TAPS; ++tap)
    add_tap(sums, rows[tap], LANES, weights[tap] * SECOND_PASS_SCALE, tap == 0);
#if TAPS == 0
  for (int tap = 1; tap < along_y.taps; ++tap) {
    const float weight = weight_of(filter->taps, along_y, tap);
    // The window of a signal's single row is padded with zeros, and working out a row's weights is costly.
    if (!HAS_TABLES && weight == 0.0f) continue;
    filter_row(rows[0], filter, along_y.first + tap);
    add_tap(sums, rows[0], LANES, weight * SECOND_PASS_SCALE, false);
    carry_at(tap, carried, sums, LANES);
  }
#endif
  add_carried(carried, sums, LANES);
}

// Asks for the rows from `begin` to `end` at once, so that the walk waits for memory only at its start.
// Four neighbouring items mostly share their cache lines, so each takes every fourth row.
INLINE void touch_rows(const row_filter* filter, index_t begin, index_t end) {
#pragma unroll 1
  for (index_t y = begin + (get_local_id(0) & 3); y < end; y += 4) {
#pragma unroll
    for (int column = 0; column < COLUMNS; column += RUN_FORM == ALONG_CHANNELS ? 1 : WIDTH) {
      touch_row(filter->source, INPUT_RANK > 4 ? filter->layers.first + filter->layers.taps - 1 : 0, y,
                filter->start[column]);
    }
  }
}

// `is_covered` is a constant: none of the row is the fill value.
INLINE void finish_row(float* values, const float* sums, const row_filter* filter, float row_coverage,
                       bool is_covered) {
#pragma unroll
  for (int each = 0; each < LANES; ++each) {
    const int column = each / COLUMN_LANES;
    values[lane_of(column, each % COLUMN_LANES)] =
        is_covered ? byte_result(sums[each])
                   : finished(sums[each], filter->along_x[column].coverage, row_coverage, filter->fill[each],
                              FROM_FRAME);
  }
}

INLINE void fill_row(view output, const cell* own, int y, float4 fill, const epilogue_state* fused) {
  float values[LANES];
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) values[lane] = of_feature(fill, lane_coordinate(own, lane, y).f);
  store_row(output, own, y, values, fused);
}

// Zeroes the block tail behind the three features of a whole pixel.
INLINE void zero_pixel_tails(global output_type* output, view tensor, const cell* own) {
  coordinate tail = lane_coordinate(own, 0, own->plane.y);
  for (; own->in_row[0] && tail.y < own->y_end; ++tail.y) {
    for (tail.f = 3; tail.f < tensor.stored.f; ++tail.f) output[output_offset(tensor, tail)] = 0;
  }
}

// Multiplies every tap by its weight, even by 0. Returns whether a sum was not finite: see remake_cell.cl.
INLINE bool filter_cell(resample_source source, sampler taps, const local row_window* team_windows,
                        view output, cell own, float4 fill, bool is_read_ahead, const epilogue_state* fused) {
  // An item that lies in a letterbox's upper or lower border looks no column up.
  const window layers = window_at(&taps, AXIS_Z, own.plane.z, 0);
  int y = own.plane.y;
  window_down along_y = window_of_row(&taps, team_windows, (int)own.plane.y, y);
#pragma unroll 1
  while (HAS_FILL && layers.coverage * along_y.coverage == 0.0f) {
    fill_row(output, &own, y, fill, fused);
    if (++y == own.y_end) return false;
    along_y = window_of_row(&taps, team_windows, (int)own.plane.y, y);
  }

  row_filter filter = {.source = &source, .taps = &taps, .layers = layers};
  bool is_covered = true;
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    const window from = window_at(&taps, AXIS_X, own.x[lane_of(column, 0)], TAPS);
    filter.along_x[column] = from;
    filter.start[column] = start_of(&source, &own, column, taps.frame, from.first);
    is_covered = is_covered && from.coverage == 1.0f;
#pragma unroll
    for (int tap = 0; tap < KEPT_TAPS; ++tap)
      filter.weight[column][tap] = fixed_weight(&taps, from, tap) * FIRST_PASS_SCALE;
#pragma unroll
    for (int member = 0; member < COLUMN_LANES; ++member) {
      filter.fill[column * COLUMN_LANES + member] =
          of_feature(fill, lane_coordinate(&own, lane_of(column, member), 0).f);
    }
  }

  if (PREFETCHES && !is_read_ahead) {
    const index_t last = window_of_row(&taps, team_windows, (int)own.plane.y, own.y_end - 1).first;
    if (last - along_y.first <= TAPS * (own.y_end - y))
      touch_rows(&filter, along_y.first + TAPS, last + TAPS);
  }

  float rows[KEPT_TAPS][LANES];
  int top = -KEPT_TAPS;
  float probe = 0.0f;  // Becomes NaN if a sum is not finite, at one instruction for each.
#pragma unroll 1
  while (true) {
    const float coverage = layers.coverage * along_y.coverage;
    float sums[LANES], values[LANES];
    filter_window(sums, rows, &top, &filter, along_y);
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) probe += sums[lane] * 0.0f;
    if (!HAS_FILL || (is_covered && coverage == 1.0f)) {
      finish_row(values, sums, &filter, 1.0f, true);
    } else {
      finish_row(values, sums, &filter, coverage, false);
    }
    store_row(output, &own, y, values, fused);
    if (++y == own.y_end) return is_nan(probe);
    along_y = window_of_row(&taps, team_windows, (int)own.plane.y, y);
  }
}

KERNEL void resample_interpolate(resample_interpolate_arguments given, const epilogue_state* fused) {
  const resample_source source = given.source;
  const view output_view = given.output_view;
  const destination base = destination_of(given.output, given.grid);
  read_ahead(streamed_buffer(&source), given.stream);
  cell own;
  const bool has_cell = find_cell(&own, given.grid, output_view, base);
  const sampler taps = sampler_for(given.windows, own.plane.b < output_view.extent.b ? own.plane.b : 0);
  const local row_window* team_windows = share_rows(given, &taps, own.plane.y);
  if (has_cell) {
    const bool is_read_ahead = READS_ONE_STREAM && given.stream.groups > 0;
    const bool needs_rare_path =
        filters_y_first(&taps) ||
        (filter_cell(source, taps, team_windows, output_view, own, given.fill, is_read_ahead, fused) &&
         input_is_float);
    if (RUN_FORM == WHOLE_PIXELS && OUTPUT_INNER_BLOCK > 1) zero_pixel_tails(given.output, output_view, &own);
    if (needs_rare_path) remake_cell(source, given.windows, given.grid, output_view, base, given.fill, fused);
  }
  write_stage(given.output, output_view, given.grid);
}
