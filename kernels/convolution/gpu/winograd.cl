// A convolution with windows of 3 by 3, by Winograd's F(2x2, 3x3). A quad of 2 by 2 outputs takes 16 products
// for each input feature instead of 36: sums and differences of its 4 by 4 inputs give 16 points, and each
// point is a matrix product of its own. A group of 256 makes all of those for a tile of quads by features.
//
// Those differences turn an infinity into NaN, and can overflow. So an item that finds a result that is not
// finite makes its outputs again, as direct sums.
//
// PTX  weights are copied asynchronously

#include "convolution/gpu/winograd_arguments.h"
#include "convolution/product.cl"
#include "convolution/runs.cl"
#include "vendor/nvidia.cl"

#define GROUP_SIZE 256
// Sixteen items share a point. Each has a cell of 8 quads, by one run out of every 16 features.
#define CELL_QUADS 8
#define CELL_RUNS (TILE_FEATURES / 16)

// The first output of a quad. The last quad stands in for any after it.
INLINE coordinate quad_at(const convolution_winograd_arguments* given, index_t number) {
  coordinate at = pixel_at(min(number, given->quads - 1), &given->grid);
  at.y *= 2;
  at.x *= 2;
  return at;
}

// A bit for each of the 16 positions from `corner` on that lies inside the input.
INLINE uint present_positions(const view* input, coordinate corner) {
  uint present = 0;
#pragma unroll
  for (int each = 0; each < 16; ++each)
    present |= (uint)((uint)(corner.y + each / 4) < (uint)input->extent.y &
                      (uint)(corner.x + each % 4) < (uint)input->extent.x)
               << each;
  return present;
}

INLINE void read_inputs(float4 rows[4], const convolution_winograd_arguments* given, coordinate corner,
                        uint present) {
  const coordinate stride = given->input_view.strides.stride;
  const index_t first = input_offset(given->input_view, corner);
  if (corner.f >= given->input_view.extent.f) present = 0;
  float values[16];
#pragma unroll
  for (int each = 0; each < 16; ++each)
    values[each] = read_float_early(given->input + (first + each / 4 * stride.y + each % 4 * stride.x),
                                    present & 1 << each);
#pragma unroll
  for (int y = 0; y < 4; ++y) rows[y] = vload4(y, values);
}

INLINE void stage_points(local winograd_stage* stage, const float4 rows[4], uint quad, uint feature) {
  const float4 mixed[4] = {rows[0] - rows[2], rows[1] + rows[2], rows[2] - rows[1], rows[1] - rows[3]};
#pragma unroll
  for (int y = 0; y < 4; ++y) {
    const float4 row = mixed[y];
    const float points[4] = {row.s0 - row.s2, row.s1 + row.s2, row.s2 - row.s1, row.s1 - row.s3};
#pragma unroll
    for (int x = 0; x < 4; ++x)
      ((local float*)stage->step.inputs[4 * y + x][feature])[quad ^ 4 * feature] = points[x];
  }
}

INLINE void start_copying_weights(local uint4* to, const global uint4* from, uint item) {
#pragma unroll
  for (int first = 0; first < HALF_WEIGHTS; first += GROUP_SIZE)
    start_streaming_copy(to + first + item, from + first + item);
}

// Cell `cell` has the quads 4 * cell and on, and those 16 further.
INLINE void multiply_half(float4 sums[CELL_QUADS][CELL_RUNS], const local winograd_stage* stage, uint item,
                          int which) {
  const uint point = item / 16, cell = item / 4 % 4, run = item % 4;
#pragma unroll
  for (int within = 0; within < STEP_INPUTS / 2; ++within) {
    const int feature = which * STEP_INPUTS / 2 + within;
    const local float4* row = stage->step.inputs[point][feature] + (cell ^ within);
    const local uint4* weights =
        stage->step.weights[which] + (point * STEP_INPUTS / 2 + within) * TILE_FEATURES / 4 + run;
    float inputs[CELL_QUADS];
    vstore8((float8)(row[4 * which], row[4 - 4 * which]), 0, inputs);
#pragma unroll
    for (int each = 0; each < CELL_QUADS * CELL_RUNS; ++each)
      sums[each % CELL_QUADS][each / CELL_QUADS] +=
          inputs[each % CELL_QUADS] * as_float4(weights[4 * (each / CELL_QUADS)]);
  }
}

// Turns the staged sums into one run of features, for both outputs in one row of a quad. Returns whether all
// were finite.
INLINE bool store_pair(const convolution_winograd_arguments* given, const epilogue_state* fused,
                       coordinate at, uint slot, uint run, uint y) {
  const float sign = y == 0 ? 1.0f : -1.0f;
  float4 row[4];
#pragma unroll
  for (int x = 0; x < 4; ++x) {
    const uint point = 4 * y + x;
    row[x] = given->stage->sums[point][slot][run] +
             sign * (given->stage->sums[point + 4][slot][run] + given->stage->sums[point + 8][slot][run]);
  }
  const float4 start = *(const global float4*)(given->starts + at.f);
  float pair[8];
  vstore8((float8)(row[0] + row[1] + row[2] + start, row[1] - row[2] - row[3] + start), 0, pair);
#pragma unroll
  for (int x = 0; x < 2; ++x) {
    const coordinate place = advanced(at, AXIS_X, x);
    if (is_element(given->output_view, place))
      finish_and_store_run(given->output, &given->output_view, fused, pair + 4 * x, place,
                           given->output_view.extent.f - at.f);
  }
  return all(isfinite(vload8(0, pair)));
}

// One input feature's terms, for the run of outputs from `at` on.
INLINE float4 window_sum(const convolution_winograd_arguments* given, coordinate at, index_t feature) {
  float4 sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < 9; ++tap) {
    const coordinate from = {
        at.b, feature, 0, 0, at.y + tap / 3 - given->pad_y, at.x + tap % 3 - given->pad_x};
    if (min(from.y, from.x) < 0 || !is_element(given->input_view, from)) continue;
    float weights[4];
#pragma unroll
    for (int lane = 0; lane < 4; ++lane) {
      const coordinate which = {
          min(at.f + lane, given->taps_view.extent.b - 1), feature, 0, 0, tap / 3, tap % 3};
      weights[lane] = weights_to_float(given->taps[weights_offset(given->taps_view, which)]);
    }
    sum += given->input[input_offset(given->input_view, from)] * vload4(0, weights);
  }
  return sum;
}

INLINE void store_direct_sums(const convolution_winograd_arguments* given, const epilogue_state* fused,
                              coordinate at) {
  if (!is_element(given->output_view, at)) return;
  float4 sum = *(const global float4*)(given->starts + at.f);
#pragma unroll 1
  for (index_t feature = 0; feature < given->input_view.extent.f; ++feature)
    sum += window_sum(given, at, feature);
  float run[4];
  vstore4(sum, 0, run);
  finish_and_store_run(given->output, &given->output_view, fused, run, at,
                       given->output_view.extent.f - at.f);
}

KERNEL void convolution_winograd(convolution_winograd_arguments given, const epilogue_state* fused) {
  local winograd_stage* stage = given.stage;
  const uint item = get_local_id(0);
  index_t number = group_index();
  const index_t feature_tile = take_digit(&number, given.feature_tiles), first_quad = number * TILE_QUADS;
  const global uint4* weights = given.weights + feature_tile * given.steps * 2 * HALF_WEIGHTS;
  coordinate corner = advanced(quad_at(&given, first_quad + item / STEP_INPUTS), AXIS_F, item % STEP_INPUTS);
  corner.y -= given.pad_y;
  corner.x -= given.pad_x;
  const uint present = present_positions(&given.input_view, corner);

  float4 rows[4], sums[CELL_QUADS][CELL_RUNS] = {{0}};
  start_copying_weights(stage->step.weights[0], weights, item);
  read_inputs(rows, &given, corner, present);
#pragma unroll 1
  for (index_t step = 0; step < given.steps; ++step) {
    stage_points(stage, rows, item / STEP_INPUTS, item % STEP_INPUTS);
    corner.f += STEP_INPUTS;
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      await_copies();
      barrier(CLK_LOCAL_MEM_FENCE);
      weights += HALF_WEIGHTS;
      start_copying_weights(stage->step.weights[1 - which], weights, item);
      if (which == 0) read_inputs(rows, &given, corner, present);
      multiply_half(sums, stage, item, which);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  await_copies();

  // A cell's quad `i` is staged in the slot 4 * i + cell.
  const uint slot = item / 4 % TILE_QUADS, y = item / (4 * TILE_QUADS);
  const index_t quad = first_quad + slot / 16 * 16 + slot % 4 * 4 + slot / 4 % 4;
  const coordinate first = advanced(advanced(quad_at(&given, quad), AXIS_Y, y), AXIS_F,
                                    feature_tile * TILE_FEATURES + item % 4 * 4);
  bool are_finite = true;
#pragma unroll
  for (int round = 0; round < CELL_RUNS; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < CELL_QUADS; ++i)
      stage->sums[item / 16][4 * i + item / 4 % 4][item % 4] = sums[i][round];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (quad < given.quads)
      are_finite &= store_pair(&given, fused, advanced(first, AXIS_F, 16 * round), slot, item % 4, y);
  }
#pragma unroll 1
  for (int each = 0; !are_finite && each < 2 * CELL_RUNS; ++each)
    store_direct_sums(&given, fused, advanced(advanced(first, AXIS_F, each / 2 * 16), AXIS_X, each % 2));
}
