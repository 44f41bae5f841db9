// What the CPU kernels share. An item makes a tile, row by row. For each output row resample_planar and
// resample_inner_features first filter the input along z and y, into a stage that stays in the cache: that is
// a line of floats, or one for each channel. Then they filter the lines along x. This file has the tiles, and
// that first pass.
//
// LANES  the floats in a vector
// TAPS   the taps of a window in y and x, or 0 if they are known only at run time
#pragma once

#include "common/epilogue.cl"
#include "common/vectors.cl"
#include "resample/cpu/tiles.h"
#include "resample/samples.cl"

typedef struct {
  index_t x, x_end, y, y_end, plane, plane_end;
} tile;

INLINE tile find_tile(resample_tile_grid grid, view output, index_t number) {
  const index_t segment = take_digit(&number, grid.segments), x = segment * grid.segment;
  const index_t y = take_digit(&number, grid.strips) * grid.rows, plane = number * grid.tile_planes;
  return (tile){.x = x,
                .x_end = segment + 1 == grid.segments.divisor ? output.extent.x : x + grid.segment,
                .y = y,
                .y_end = min(y + grid.rows, output.extent.y),
                .plane = plane,
                .plane_end = min(plane + grid.tile_planes, grid.planes)};
}

INLINE coordinate plane_corner(resample_tile_grid grid, index_t plane) {
  const index_t z = OUTPUT_RANK > 4 ? take_digit(&plane, grid.depth) : 0;
  const index_t f = take_digit(&plane, grid.channel_groups) * grid.channels;
  return (coordinate){plane, f, 0, z, 0, 0};
}

// Where the rows of one input plane lie.
typedef struct {
  const global input_type* buffer;
  index_t size, origin, layer_stride, row_stride;
} row_source;

// The plane of a tensor at `corner`. One that holds nothing but block tails reads the first instead.
INLINE row_source tensor_rows(const global input_type* input, view tensor, index_t size, coordinate corner) {
  const coordinate plane = {
      corner.b < tensor.extent.b ? corner.b : 0, corner.f < tensor.extent.f ? corner.f : 0, 0, 0, 0, 0};
  return (row_source){.buffer = input,
                      .size = size,
                      .origin = input_offset(tensor, plane),
                      .layer_stride = tensor.strides.stride.z,
                      .row_stride = tensor.strides.stride.y};
}

INLINE index_t row_offset(row_source from, index_t z, index_t y) {
  return from.origin + (INPUT_RANK > 4 ? z * from.layer_stride : 0) + y * from.row_stride;
}

// The first tap of a sum. Nearest does not multiply, so -0 stays -0. Its weight is 0 only in pads.
INLINE floats weighted(floats weights, floats samples) {
  const floats product = TAPS == 1 ? samples : weights * samples;
  if (TAPS == 1 ? !HAS_FILL : !input_is_float) return product;
  return weights != 0.0f ? product : 0.0f;
}

// The vector form of `with_tap`.
INLINE floats with_taps(floats sums, floats weights, floats samples) {
  const floats more = sums + weights * samples;
  if (!input_is_float) return more;
  return weights != 0.0f ? more : sums;
}

// A vector of every `step`-th element, for strided rows and the last few elements of the buffer.
static floats gather_samples(const global input_type* buffer, index_t size, index_t offset, index_t step) {
  floats samples;
  for (int lane = 0; lane < LANES; ++lane) {
    const bool is_inside = offset + (long)lane * step < size;
    ((float*)&samples)[lane] = is_inside ? input_to_float(buffer[offset + lane * step]) : 0.0f;
  }
  return samples;
}

#define KEPT_TAPS (TAPS != 0 ? TAPS : 1)

// The windows of an output row along z and y, with the weights that are worth keeping in registers.
typedef struct {
  window layers, rows;
  float weight[KEPT_TAPS];
  int row[KEPT_TAPS];  // An input with fewer rows than taps repeats its last, with a weight of 0.
  index_t advance;     // How far the next window will probably lie below this one.
} row_taps;

INLINE void move_to_row(row_taps* along, const sampler* taps, resample_tile_grid grid, index_t y) {
  const int previous = along->rows.first;
  along->rows = window_at(taps, AXIS_Y, y, TAPS);
  along->advance = max(along->rows.first - previous, 1);
#pragma unroll
  for (int tap = 0; tap < KEPT_TAPS; ++tap) {
    along->weight[tap] = fixed_weight(taps, along->rows, tap);
    along->row[tap] = min(along->rows.first + tap, (int)grid.input_height - 1);
  }
}

INLINE index_t last_row(const row_taps* along) {
  return TAPS != 0 ? along->row[KEPT_TAPS - 1] : along->rows.first + along->rows.taps - 1;
}

// Up to this position, every row of the window lies inside the buffer, and can be loaded as vectors.
INLINE index_t loadable_end(row_source from, const row_taps* along) {
  return from.size - row_offset(from, along->layers.first + along->layers.taps - 1, last_row(along));
}

// Adds one input row to `count` vectors, and asks for the same part of the row `advance` rows below.
INLINE void add_row(floats* sums, int count, row_source from, index_t offset, index_t step, index_t advance,
                    float weight, bool is_first) {
#pragma unroll
  for (int each = 0; each < count; ++each) {
    if (step == 0 && each * sizeof(input_vector) % 64 == 0)
      fetch_far_ahead(from.buffer + offset + each * LANES, (long)advance * from.row_stride * input_bytes);
    const floats samples = step == 0 ? to_floats(load_input(from.buffer + offset + each * LANES))
                                     : gather_samples(from.buffer, from.size, offset + each * LANES, step);
    sums[each] = is_first ? weighted(weight, samples) : with_taps(sums[each], weight, samples);
  }
}

INLINE void add_layer(floats* sums, float* carried, int count, row_source from, const sampler* taps,
                      const row_taps* along, index_t layer, index_t position, index_t step, bool is_first) {
  const float scale = INPUT_RANK > 4 ? weight_of(taps, along->layers, layer) : 1.0f;
  const index_t z = along->layers.first + layer, y = along->rows.first;
#pragma unroll
  for (int tap = 0; tap < KEPT_TAPS; ++tap) {
    add_row(sums, count, from, row_offset(from, z, along->row[tap]) + position, step, along->advance,
            scale * along->weight[tap], is_first && tap == 0);
  }
  for (index_t tap = 1; TAPS == 0 && tap < along->rows.taps; ++tap) {
    add_row(sums, count, from, row_offset(from, z, y + tap) + position, step, along->advance,
            scale * weight_of(taps, along->rows, tap), false);
    carry_at(tap, carried, (float*)sums, count * LANES);
  }
}

// Filters `count` vectors, a constant up to 4, from `position` of a row on. With a `step` of 0 they are
// adjacent elements that end before `loadable_end`; otherwise they are gathered.
INLINE void filter_down(floats* sums, int count, row_source from, const sampler* taps, const row_taps* along,
                        index_t position, index_t step) {
  float carried[4 * LANES] = {0.0f};
  add_layer(sums, carried, count, from, taps, along, 0, position, step, true);
  for (index_t layer = 1; INPUT_RANK > 4 && layer < along->layers.taps; ++layer) {
    carry_at(0, carried, (float*)sums, count * LANES);
    add_layer(sums, carried, count, from, taps, along, layer, position, step, false);
  }
  add_carried(carried, (float*)sums, count * LANES);
}

// Only the first `elements` lanes are elements of the output. The epilogue must not look at the others, which
// become zeros.
INLINE floats with_partial_epilogue(const epilogue_state* fused, floats values, index_t elements,
                                    coordinate first, int axis) {
  float* lanes = (float*)&values;
#pragma unroll 1
  for (int lane = 0; HAS_EPILOGUE && lane < elements; ++lane)
    lanes[lane] = epilogue(fused, lanes[lane], advanced(first, axis, lane));
  return lane_numbers() < (int)max(elements, (index_t)0) ? values : 0.0f;
}

INLINE floats with_epilogue(const epilogue_state* fused, floats values, coordinate first, int axis) {
  float* lanes = (float*)&values;
  if (HAS_EPILOGUE) {
    FOR_LANES(lane, LANES) lanes[lane] = epilogue(fused, lanes[lane], advanced(first, axis, (index_t)lane));
  }
  return values;
}
