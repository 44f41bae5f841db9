// Separable filtering by an item that walks down its cell. It filters input rows along x, and keeps the TAPS
// rows under the current window in registers, so when enlarging each is made once and serves several output
// rows. TAPS is 0 for windows whose size is known only at run time; then nothing is kept.
//
// PACE        if not 0, the windows of a run advance by one position, and at most once in this many columns
// CUTS_WORDS  8-bit pixels are cut out of wider loads
// PREFETCHES  an item asks for all its rows at the start, unless earlier groups have

#define COLUMNS (LANES / COLUMN_LANES)
#define KEPT_TAPS (TAPS != 0 ? TAPS : 1)

// With copies of the source and the sampler in it, NVIDIA's compiler may keep all of this in memory.
typedef struct {
  const pixel_source* source;
  const sampler* taps;
  window layers;
  window along_x[COLUMNS];
  column_start start[COLUMNS];
  float weight[COLUMNS][KEPT_TAPS];
  int tests_weights;  // A constant wherever it is read. See `resample_columns`.
} row_filter;

// What to multiply by `weight`.
INLINE float under(const row_filter* filter, float weight, float sample) {
  return filter->tests_weights && weight == 0.0f ? 0.0f : sample;
}

// Adds `count` samples, a constant, that share a weight.
INLINE void add_tap(float* sums, const row_filter* filter, const float* samples, int count, float weight,
                    bool is_first) {
#pragma unroll
  for (int each = 0; each < count; ++each) {
    const float sample = under(filter, weight, samples[each]);
    sums[each] = is_first ? weight * sample : sums[each] + weight * sample;
  }
}

// One tap of a column. `blends` is a constant: the layer `z` is blended with the next.
INLINE void load_tap(float* samples, const row_filter* filter, int column, index_t z, bool blends, index_t y,
                     index_t tap) {
  load_samples(samples, filter->source, z, y, filter->start[column], tap);
  if (!blends) return;
  float further[COLUMN_LANES];
  load_samples(further, filter->source, z + 1, y, filter->start[column], tap);
  add_tap(samples, filter, samples, COLUMN_LANES, fixed_weight(filter->taps, filter->layers, 0), true);
  add_tap(samples, filter, further, COLUMN_LANES, fixed_weight(filter->taps, filter->layers, 1), false);
}

#if PACE

// The samples under `columns` adjacent windows, at most.
#define SAMPLES_UNDER(columns) (TAPS + ((columns)-2 + PACE) / PACE)

// One input row, filtered along x. The samples under a run are loaded once, from one address, and slide past
// its windows.
INLINE void filter_line(float* sums, const row_filter* filter, index_t z, bool blends, index_t y) {
#pragma unroll
  for (int first = 0; first < COLUMNS; first += WIDTH) {
    const window* run = filter->along_x + first;
    float samples[SAMPLES_UNDER(WIDTH)];
#pragma unroll
    for (int each = 0; each < SAMPLES_UNDER(WIDTH); ++each) {
      samples[each] = 0.0f;
      if (each < TAPS || each < run[WIDTH - 1].first - run[0].first + TAPS)
        load_tap(samples + each, filter, first, z, blends, y, each);
    }
#pragma unroll
    for (int column = 0; column < WIDTH; ++column) {
#pragma unroll
      for (int each = 0;
           column > 0 && each < SAMPLES_UNDER(WIDTH - column) && each + 1 < SAMPLES_UNDER(WIDTH); ++each)
        samples[each] = run[column].first != run[column - 1].first ? samples[each + 1] : samples[each];
#pragma unroll
      for (int tap = 0; tap < TAPS; ++tap)
        add_tap(sums + first + column, filter, samples + tap, 1, filter->weight[first + column][tap],
                tap == 0);
    }
  }
}

#else

// One input row, filtered along x; laid out column by column.
INLINE void filter_line(float* sums, const row_filter* filter, index_t z, bool blends, index_t y) {
  float samples[COLUMN_LANES];
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    float* own = sums + column * COLUMN_LANES;
    float carried[COLUMN_LANES] = {0.0f};
#pragma unroll
    for (int tap = 0; tap < KEPT_TAPS; ++tap) {
      load_tap(samples, filter, column, z, blends, y, tap);
      add_tap(own, filter, samples, COLUMN_LANES, filter->weight[column][tap], tap == 0);
    }
#pragma unroll 4
    for (index_t tap = KEPT_TAPS; tap < filter->along_x[column].taps; ++tap) {
      load_tap(samples, filter, column, z, blends, y, tap);
      const float weight = weight_of(filter->taps, filter->along_x[column], tap) * FIRST_PASS_SCALE;
      add_tap(own, filter, samples, COLUMN_LANES, weight, false);
      carry_at(tap, carried, own, COLUMN_LANES);
    }
    add_carried(carried, own, COLUMN_LANES);
  }
}

#endif

// The same, and along z.
INLINE void filter_row(float* sums, const row_filter* filter, index_t y) {
  if (INPUT_RANK == 4) {
    filter_line(sums, filter, 0, false, y);
    return;
  }
  if (TAPS == 2 && filter->layers.taps == 2) {  // Trilinear: all the loads go out together.
    filter_line(sums, filter, filter->layers.first, true, y);
    return;
  }
  float carried[LANES] = {0.0f};
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) sums[lane] = 0.0f;
#pragma unroll 1
  for (index_t layer = 0; layer < filter->layers.taps; ++layer) {
    float line[LANES];
    filter_line(line, filter, filter->layers.first + layer, false, y);
    add_tap(sums, filter, line, LANES, weight_of(filter->taps, filter->layers, layer), false);
    carry_at(layer, carried, sums, LANES);
  }
  add_carried(carried, sums, LANES);
}

// Makes `rows` hold the window that starts at `first`, given that it holds the one at *top.
INLINE void slide_window(float rows[KEPT_TAPS][LANES], int* top, const row_filter* filter, int first) {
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

INLINE void filter_window(float* sums, float rows[KEPT_TAPS][LANES], int* top, const row_filter* filter,
                          window along_y) {
  float weights[KEPT_TAPS], carried[LANES] = {0.0f};
#pragma unroll
  for (int tap = 0; tap < KEPT_TAPS; ++tap) weights[tap] = fixed_weight(filter->taps, along_y, tap);
  if (TAPS != 0) slide_window(rows, top, filter, along_y.first);
  if (TAPS == 0) filter_row(rows[0], filter, along_y.first);
#pragma unroll
  for (int tap = 0; tap < KEPT_TAPS; ++tap)
    add_tap(sums, filter, rows[tap], LANES, weights[tap] * SECOND_PASS_SCALE, tap == 0);
  for (int tap = KEPT_TAPS; tap < along_y.taps; ++tap) {
    filter_row(rows[0], filter, along_y.first + tap);
    add_tap(sums, filter, rows[0], LANES, weight_of(filter->taps, along_y, tap) * SECOND_PASS_SCALE, false);
    carry_at(tap, carried, sums, LANES);
  }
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
INLINE void finish_row(float* values, const float* sums, const row_filter* filter, const cell* own,
                       float row_coverage, bool is_covered, float4 fill) {
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    const float coverage = is_covered ? 1.0f : row_coverage * filter->along_x[column].coverage;
#pragma unroll
    for (int member = 0; member < COLUMN_LANES; ++member) {
      const int lane = lane_of(column, member);
      values[lane] = finished(filter->source, sums + column * COLUMN_LANES, member, coverage,
                              of_feature(fill, lane_coordinate(own, lane, 0).f));
    }
  }
}

INLINE void fill_row(view output, const cell* own, int y, float4 fill, const epilogue_state* fused) {
  float values[LANES];
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) values[lane] = of_feature(fill, lane_coordinate(own, lane, y).f);
  store_row(output, own, y, values, fused);
}

// The lanes behind a frame's three features.
INLINE void zero_pixel_tails(global output_type* output, view tensor, const cell* own) {
  coordinate tail = lane_coordinate(own, 0, own->plane.y);
  for (; tail.y < own->y_end; ++tail.y) {
    for (tail.f = 3; tail.f < tensor.stored.f; ++tail.f) output[output_offset(tensor, tail)] = 0;
  }
}

// Returns whether a sum was NaN. `tests_weights` is a constant.
INLINE bool filter_cell(pixel_source source, sampler taps, view output, cell own, float4 fill,
                        bool is_read_ahead, bool tests_weights, const epilogue_state* fused) {
  // An item that lies in a letterbox's upper or lower border looks no column up.
  const window layers = window_at(&taps, AXIS_Z, own.plane.z, 0);
  int y = own.plane.y;
  window along_y = window_at(&taps, AXIS_Y, y, TAPS);
#pragma unroll 1
  while (HAS_FILL && layers.coverage * along_y.coverage == 0.0f) {
    fill_row(output, &own, y, fill, fused);
    if (++y == own.y_end) return false;
    along_y = window_at(&taps, AXIS_Y, y, TAPS);
  }

  row_filter filter = {.source = &source, .taps = &taps, .layers = layers, .tests_weights = tests_weights};
  bool is_covered = true, has_nan = false;
#pragma unroll
  for (int column = 0; column < COLUMNS; ++column) {
    const window from = window_at(&taps, AXIS_X, own.x[lane_of(column, 0)], TAPS);
    filter.along_x[column] = from;
    filter.start[column] = start_of(&source, &own, column, taps.frame, from.first);
    is_covered = is_covered && from.coverage == 1.0f;
#pragma unroll
    for (int tap = 0; tap < KEPT_TAPS; ++tap)
      filter.weight[column][tap] = fixed_weight(&taps, from, tap) * FIRST_PASS_SCALE;
  }

  if (PREFETCHES && !is_read_ahead) {
    const index_t last = window_at(&taps, AXIS_Y, own.y_end - 1, TAPS).first;
    if (last - along_y.first <= TAPS * (own.y_end - y))
      touch_rows(&filter, along_y.first + TAPS, last + TAPS);
  }

  float rows[KEPT_TAPS][LANES];
  int top = -KEPT_TAPS;
#pragma unroll 1
  while (true) {
    const float coverage = layers.coverage * along_y.coverage;
    float sums[LANES], values[LANES];
    filter_window(sums, rows, &top, &filter, along_y);
#pragma unroll
    for (int lane = 0; lane < LANES; lane += 2)
      has_nan |= is_nan(sums[lane] + sums[min(lane + 1, LANES - 1)]);
    if (!HAS_FILL || (is_covered && coverage == 1.0f)) {
      finish_row(values, sums, &filter, &own, 1.0f, true, fill);
    } else {
      finish_row(values, sums, &filter, &own, coverage, false, fill);
    }
    store_row(output, &own, y, values, fused);
    if (++y == own.y_end) return has_nan;
    along_y = window_at(&taps, AXIS_Y, y, TAPS);
  }
}

KERNEL void resample_columns(SOURCE_PARAMETERS, global output_type* restrict output, view output_view,
                             cell_grid grid STAGE_PARAMETER, SAMPLER_PARAMETERS, float4 fill,
                             input_stream stream, const epilogue_state* fused) {
  read_ahead(FIRST_SOURCE, stream);
  const pixel_source source = SOURCE;
  cell own;
  if (find_cell(&own, grid, output_view, DESTINATION)) {
    const index_t item = own.plane.b < output_view.extent.b ? own.plane.b : 0;
    // A tap whose weight is 0 must contribute nothing, but testing a weight costs as much as its product.
    // Such a tap can only turn a sum into NaN, so only then is the cell made again, with the tests.
    const bool has_nan = filter_cell(source, SAMPLER_FOR(item), output_view, own, fill,
                                     READS_ONE_STREAM && stream.groups > 0, false, fused);
    if (input_is_float && has_nan)
      filter_cell(source, SAMPLER_FOR(item), output_view, own, fill, true, true, fused);
    if (RUN_FORM == WHOLE_PIXELS && OUTPUT_INNER_BLOCK > 1) zero_pixel_tails(output, output_view, &own);
  }
  WRITE_STAGE();
}
