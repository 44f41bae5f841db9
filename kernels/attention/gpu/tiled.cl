// Attention on any GPU, in f32. A group makes a tile of queries by value features, and takes the keys in
// blocks of TILE_FEATURES. The scores of a block are one product, and stay in registers. Their exponentials
// are staged as the rows of a second, with the values. When a block raises a query's maximum, its sums so far
// shrink to match.
//
// A run of an item's scores is one chunk, and a team spans the whole block.
//
// VALUE_ACCESS  as RIGHT_ACCESS, which is for the keys. The terms of the values are their tokens.

#include "attention/gpu/tiled_arguments.h"
#include "attention/scores.cl"
#include "common/sums.cl"
#include "common/walk.cl"
#include "matmul/gpu/product.cl"

// For each query of an item's cell. The total is that of the item's own keys.
typedef struct {
  float sums[CELL_PIXELS][CELL_FEATURES], totals[CELL_PIXELS];
} weighted_sums;

INLINE uint query_owned(seat me, int number) { return me.pixel + pixel_owned(me.lane, number); }

// Scales and masks the dot products of a query with the item's keys, and returns the largest.
INLINE float finish_scores(seat me, float scores[CELL_FEATURES], const attention_tensors* given,
                           coordinate query, index_t first) {
  const index_t seen = keys_seen(given, component(query, TOKEN_AXIS));
  float largest = -INFINITY;
#pragma unroll
  for (int i = 0; i < CELL_FEATURES; ++i) {
    const index_t key = first + feature_owned(me, i);
    scores[i] = key < seen ? masked_score(given, scores[i], query, key) : -INFINITY;
    largest = fmax(largest, scores[i]);
  }
  return largest;
}

// The exponentials of a run of scores, as operands. They are added to `total`.
INLINE uint4 weights_of(const float scores[CHUNK_LENGTH], float shift, float* total) {
  operand_type weights[CHUNK_LENGTH];
#pragma unroll
  for (int i = 0; i < CHUNK_LENGTH; ++i) {
    weights[i] = quick_exp2((scores[i] - shift) * M_LOG2E_F);
    *total += weights[i];
  }
  return packed_chunk(weights);
}

INLINE void shrink(weighted_sums* all, int query, float factor) {
  all->totals[query] *= factor;
#pragma unroll
  for (int i = 0; i < CELL_FEATURES; ++i) all->sums[query][i] *= factor;
}

KERNEL void attention_tiled(attention_tiled_arguments arguments, const epilogue_state* fused) {
  const attention_tensors given = arguments.tensors;
  local attention_stage* stage = arguments.stage;
  const seat me = take_seat();
  coordinate corner;
  walk_to(arguments.order, group_index(), &corner);
  const coordinate first_query = advanced(corner, AXIS_X, -corner.x), origin = first_key(&given, corner);
  const index_t seen =
      keys_seen(&given, component(later_token(given.query_view, corner, TILE_PIXELS - 1), TOKEN_AXIS));

  side queries = {given.queries, given.query_view.strides.stride.x},
       keys = {given.keys, given.key_view.strides.stride.x},
       values = {given.values, component(given.value_view.strides.stride, TOKEN_AXIS)};
#pragma unroll
  for (int i = 0; i < FETCHED_ROWS; ++i)
    queries.offsets[i] = input_offset(
        given.query_view, later_token(given.query_view, first_query, fetched_line(me, LEFT_ACCESS, i)));
#pragma unroll
  for (int i = 0; i < FETCHED_COLUMNS; ++i) {
    const index_t feature =
        min(corner.x + (index_t)fetched_line(me, VALUE_ACCESS, i), given.value_view.extent.x - 1);
    values.offsets[i] = value_offset(given.value_view, advanced(origin, AXIS_X, feature));
  }

  weighted_sums recent = {0}, carried = {0};
  float largest[CELL_PIXELS];
#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) largest[i] = -INFINITY;
#pragma unroll 1
  for (index_t first = 0; first < seen; first += TILE_FEATURES) {
#pragma unroll
    for (int i = 0; i < FETCHED_COLUMNS; ++i)
      keys.offsets[i] = key_offset(
          given.key_view, later_token(given.key_view, origin, first + fetched_line(me, RIGHT_ACCESS, i)));
    float scores[CELL_PIXELS][CELL_FEATURES];
    multiply_sides(me, scores, &queries, &keys, given.query_view.extent.x, &stage->product);
#pragma unroll
    for (int i = 0; i < CELL_PIXELS; ++i) {
      const coordinate query = later_token(given.query_view, first_query, query_owned(me, i));
      stage->shares[query_owned(me, i)][me.lane / 4] = finish_scores(me, scores[i], &given, query, first);
    }

#pragma unroll
    for (int run = 0; run < CELL_FEATURES; run += RUN_LENGTH) {
      fetch_step(me, &values, true, VALUE_ACCESS, first + run * SHARERS, seen);
      barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
      for (int i = 0; i < CELL_PIXELS; ++i) {
        if (run == 0) {
          const float before = largest[i];
#pragma unroll
          for (int each = 0; each < SHARERS; ++each)
            largest[i] = fmax(largest[i], stage->shares[query_owned(me, i)][each]);
          const float factor = quick_exp2((before - score_shift(largest[i])) * M_LOG2E_F);
          shrink(&recent, i, factor);
          if (LONG_SUMS) shrink(&carried, i, factor);
        }
        *row_chunk(&stage->product, query_owned(me, i), me.lane / 4) =
            weights_of(&scores[i][run], score_shift(largest[i]), &recent.totals[i]);
      }
      stage_step(me, &values, true, VALUE_ACCESS, &stage->product);
      barrier(CLK_LOCAL_MEM_FENCE);
      multiply_stage(me, recent.sums, &stage->product);
    }
    carry_at(0, (float*)&carried, (float*)&recent, sizeof recent / sizeof(float));
  }
  add_carried((const float*)&carried, (float*)&recent, sizeof recent / sizeof(float));

#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) stage->shares[query_owned(me, i)][me.lane / 4] = recent.totals[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  coordinate places[CELL_PIXELS];
  bool exists[CELL_PIXELS];
#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) {
    float total = 0;
#pragma unroll
    for (int each = 0; each < SHARERS; ++each) total += stage->shares[query_owned(me, i)][each];
#pragma unroll
    for (int each = 0; each < CELL_FEATURES; ++each)
      recent.sums[i][each] =
          total == 0 ? given.masked_result : recent.sums[i][each] * quick_reciprocal(total);
    places[i] = advanced(corner, TOKEN_AXIS, query_owned(me, i));
    exists[i] = is_element(given.output_view, places[i]);
  }
  store_cell(me, given.output, &given.output_view, fused, recent.sums, places, exists,
             given.output_view.extent.x - corner.x);
}
