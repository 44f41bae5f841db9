// The first pass of resample_interpolate: one input row, filtered along x and z, for each lane of a cell.
//
// TAPS        see interpolate.cl
// PACE        1 if each window of a run starts at most one position after the one before; 2 if, besides,
//             no two windows in a row advance; 0 if neither is known
// FROM_FRAME  see source.h
#pragma once

#if FROM_FRAME
#include "resample/gpu/frame_columns.cl"
#else
#include "resample/gpu/tensor_columns.cl"
#endif

#define COLUMNS (LANES / COLUMN_LANES)
#define KEPT_TAPS (TAPS != 0 ? TAPS : 1)

// It points to the source and the sampler: with copies of them, NVIDIA's compiler may keep it all in memory.
typedef struct {
  const resample_source* source;
  const sampler* taps;
  window layers;
  window along_x[COLUMNS];
  column_start start[COLUMNS];
  float weight[COLUMNS][KEPT_TAPS];
  float fill[LANES];  // Column by column, as the sums are.
} row_filter;

// Adds `count` samples, a constant, that share a weight.
INLINE void add_tap(float* sums, const float* samples, int count, float weight, bool is_first) {
#pragma unroll
  for (int each = 0; each < count; ++each)
    sums[each] = is_first ? weight * samples[each] : sums[each] + weight * samples[each];
}

// One tap of a column. If `blends`, a constant, it is interpolated between the layer `z` and the next.
INLINE void load_tap(float* samples, const row_filter* filter, int column, index_t z, bool blends, index_t y,
                     index_t tap) {
  load_samples(samples, filter->source, z, y, filter->start[column], tap);
  if (!blends) return;
  float further[COLUMN_LANES];
  load_samples(further, filter->source, z + 1, y, filter->start[column], tap);
  add_tap(samples, samples, COLUMN_LANES, fixed_weight(filter->taps, filter->layers, 0), true);
  add_tap(samples, further, COLUMN_LANES, fixed_weight(filter->taps, filter->layers, 1), false);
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
        add_tap(sums + first + column, samples + tap, 1, filter->weight[first + column][tap], tap == 0);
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
      add_tap(own, samples, COLUMN_LANES, filter->weight[column][tap], tap == 0);
    }
#pragma unroll 4
    for (index_t tap = KEPT_TAPS; tap < filter->along_x[column].taps; ++tap) {
      load_tap(samples, filter, column, z, blends, y, tap);
      const float weight = weight_of(filter->taps, filter->along_x[column], tap) * FIRST_PASS_SCALE;
      add_tap(own, samples, COLUMN_LANES, weight, false);
      carry_at(tap, carried, own, COLUMN_LANES);
    }
    add_carried(carried, own, COLUMN_LANES);
  }
}

#endif

// One input row, filtered along x and z.
INLINE void filter_layers(float* sums, const row_filter* filter, index_t y) {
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
    add_tap(sums, line, LANES, weight_of(filter->taps, filter->layers, layer), false);
    carry_at(layer, carried, sums, LANES);
  }
  add_carried(carried, sums, LANES);
}

// The same, as the second pass takes it.
INLINE void filter_row(float* sums, const row_filter* filter, index_t y) {
  filter_layers(sums, filter, y);
#pragma unroll
  for (int each = 0; each < LANES; ++each)
    sums[each] = passed_on(sums[each], filter->along_x[each / COLUMN_LANES].coverage, filter->fill[each]);
}
