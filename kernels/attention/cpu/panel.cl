// Attention on a CPU. An item takes a band of queries, one in each lane, and the keys in blocks. So the
// softmax never has to combine lanes, and keys and values are swept as they lie. When a block raises a
// query's maximum, its sums so far shrink to match.
//
// LONG_SUMS  there are so many blocks that adding them up would lose digits

#include "attention/cpu/panel_arguments.h"
#include "attention/scores.cl"
#include "common/exponential.cl"
#include "common/walk.cl"
#include "matmul/cpu/convert.cl"
#include "matmul/cpu/finish.cl"
#include "matmul/cpu/square.cl"

DEFINE_LINE_CONVERSION(convert_query, input_type, input_to_float)
DEFINE_LINE_CONVERSION(convert_key, key_type, key_to_float)
DEFINE_LINE_CONVERSION(convert_value, value_type, value_to_float)
DEFINE_LINE_CONVERSION(convert_mask, mask_type, added_by_mask)

// What the softmax knows so far of a strip of queries.
typedef struct {
  float16 largest, total, carried_total;
} statistics;

// total * factor + addend. With LONG_SUMS, what the addition rounds off stays in `carried` for the next one.
INLINE float16 shrunk_and_added(float16 total, float16* carried, float16 factor, float16 addend) {
  if (!LONG_SUMS) return total * factor + addend;
  const float16 before = total * factor, rest = *carried * factor + addend, after = before + rest;
  *carried = fabs(after) < INFINITY ? rest - (after - before) : 0.0f;
  return after;
}

// Rows of floats, `pitch` strips apart.
typedef struct {
  local float16* strips;
  int pitch;
} panel;

INLINE local float16* row_of(panel rows, int number) { return rows.strips + number * rows.pitch; }

INLINE long stride_of_x(view tensor, int inner_axis) {
  return inner_axis == AXIS_X ? 1 : tensor.strides.stride.x;
}

INLINE void load_queries(local band* queries, panel rows, const attention_tensors* given, coordinate corner) {
  const view tensor = given->query_view;
#pragma unroll 1
  for (int strip = 0; strip < BAND_STRIPS; ++strip) {
    for (int lane = 0; lane < STRIP_LENGTH; ++lane) {
      const index_t offset = input_offset(tensor, later_token(tensor, corner, strip * STRIP_LENGTH + lane));
      convert_query(row_of(rows, lane), given->queries + offset, stride_of_x(tensor, INPUT_INNER_AXIS),
                    tensor.extent.x, 0);
    }
    for (int term = 0; term < tensor.extent.x; term += STRIP_LENGTH)
      transpose_square(strip_of(queries + term, strip), BAND_STRIPS, rows.strips + term / STRIP_LENGTH,
                       rows.pitch);
  }
}

INLINE void mask_strip(local float16* scores, float16 added) { *scores = WITH_MASK(*scores, added); }

// Adds the mask to a strip's scores for `count` keys from `first` on. `query` is in its first lane. The mask
// passes through `spare`, which holds two squares.
INLINE void add_mask(local band* scores, int strip, local float16* spare, const attention_tensors* given,
                     coordinate query, index_t first, int count) {
  const view mask = given->mask_view;
  const long stride = mask.extent.x == 1 ? 0 : stride_of_x(mask, MASK_INNER_AXIS);
  const global mask_type* from = given->mask + mask_offset(mask, mask_position(given, query, first));
  if (mask.extent.y == 1) {
#pragma unroll 1
    for (int key = 0; key < count; ++key)
      mask_strip(&scores[key].strips[strip], added_by_mask(from[key * stride]));
    return;
  }
  const long last_lane = mask.extent.y - 1 - component(query, TOKEN_AXIS);
  for (int done = 0; done < count; done += STRIP_LENGTH, from += STRIP_LENGTH * stride) {
    const int keys = min(count - done, STRIP_LENGTH);
    for (long lane = 0; lane < STRIP_LENGTH; ++lane)
      convert_mask(spare + lane, from + min(lane, last_lane) * mask.strides.stride.y, stride, keys, 0);
    transpose_square(spare + STRIP_LENGTH, 1, spare, 1);
    for (int key = 0; key < keys; ++key)
      mask_strip(&scores[done + key].strips[strip], spare[STRIP_LENGTH + key]);
  }
}

// `token` is that of the strip's first lane.
INLINE void hide_later_keys(local band* scores, int strip, const attention_tensors* given, index_t token,
                            index_t first, int count) {
  const int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#pragma unroll 1
  for (index_t key = max(keys_seen(given, token), first); key < first + count; ++key) {
    local float16* score = &scores[key - first].strips[strip];
    *score = lanes < (int)min(key - given->lead - token, (index_t)STRIP_LENGTH) ? -INFINITY : *score;
  }
}

// Turns `count` scores into weights, and returns the factor by which the earlier weights shrink.
INLINE float16 weigh_scores(local band* scores, int strip, int count, statistics* known) {
  const float16 before = known->largest;
  float16 largest = before, total = 0;
  for (int key = 0; key < count; ++key)
    largest = scores[key].strips[strip] > largest ? scores[key].strips[strip] : largest;
  const float16 shift = largest == -INFINITY ? 0.0f : largest, factor = small_exponential16(before - shift);
  for (int key = 0; key < count; ++key)
    total += scores[key].strips[strip] = small_exponential16(scores[key].strips[strip] - shift);
  known->largest = largest;
  known->total = shrunk_and_added(known->total, &known->carried_total, factor, total);
  return factor;
}

// The panel holds `count` keys.
INLINE void score_keys(local band* scores, int strips, panel keys, int count, const local band* queries,
                       const attention_tensors* given) {
  for (int key = 0; key < count; key += SWEEP_ROWS) {
    band swept[SWEEP_ROWS];
    const panel_rows left = {(const local float*)row_of(keys, key), keys.pitch * STRIP_LENGTH, 1};
    sweep(swept, strips, left, queries, given->query_view.extent.x, 0);
#pragma unroll
    for (int each = 0; each < SWEEP_ROWS * BAND_STRIPS; ++each) {
      const int row = each / BAND_STRIPS, strip = each % BAND_STRIPS;
      scores[key + row].strips[strip] = swept[row].strips[strip] * given->scale;
    }
  }
}

// The panel holds `count` values. `carried` is read only with LONG_SUMS.
INLINE void add_values(local band* sums, local band* carried, const band* factors, int strips, panel values,
                       int count, const local band* weights, int features) {
  for (int feature = 0; feature < features; feature += SWEEP_ROWS) {
    band swept[SWEEP_ROWS];
    const panel_rows left = {(const local float*)values.strips + feature, 1, values.pitch * STRIP_LENGTH};
    sweep(swept, strips, left, weights, count, 0);
#pragma unroll
    for (int each = 0; each < SWEEP_ROWS * BAND_STRIPS; ++each) {
      const int row = each / BAND_STRIPS, strip = each % BAND_STRIPS;
      local float16* sum = &sums[feature + row].strips[strip];
      float16 rest = LONG_SUMS ? carried[feature + row].strips[strip] : 0.0f;
      *sum = shrunk_and_added(*sum, &rest, factors->strips[strip], swept[row].strips[strip]);
      if (LONG_SUMS) carried[feature + row].strips[strip] = rest;
    }
  }
}

// Stores the results of a strip, whose first query is at `at`.
INLINE void store_means(const attention_tensors* given, const epilogue_state* fused, local band* sums,
                        int strip, local float16* spare, const float totals[STRIP_LENGTH], coordinate at) {
  const index_t features = given->output_view.extent.x;
  const int lanes = lanes_in(given->output_view.extent, at, TOKEN_AXIS, STRIP_LENGTH);
  for (; at.x < features; at.x += STRIP_LENGTH) {
    transpose_square(spare, 1, strip_of(sums + at.x, strip), BAND_STRIPS);
    for (int lane = 0; lane < lanes; ++lane) {
      float means[STRIP_LENGTH];
#pragma unroll
      for (int each = 0; each < STRIP_LENGTH; ++each)
        means[each] = weighted_mean(given, ((const local float*)&spare[lane])[each], totals[lane]);
      finish_columns(given->output, &given->output_view, fused, means, advanced(at, TOKEN_AXIS, lane),
                     features - at.x);
    }
  }
}

KERNEL void attention_panel(attention_panel_arguments arguments, const epilogue_state* fused, index_t task) {
  const attention_tensors given = arguments.tensors;
  const panel rows = {arguments.panel, arguments.pitch};
  const int block = arguments.block_keys, features = given.output_view.extent.x;
  local band *scores = arguments.scores, *sums = arguments.sums, *carried = sums + arguments.features;
  coordinate corner;
  walk_to(arguments.order, task, &corner);
  const int queries = lanes_in(given.output_view.extent, corner, TOKEN_AXIS, BAND_LENGTH),
            strips = strips_for(queries);
  const index_t seen = keys_seen(&given, component(corner, TOKEN_AXIS) + queries - 1);

  // Sweeps also take a few keys and features that do not exist. Nothing reads their sums, but what was here
  // before might be subnormal.
  for (int each = 0; each < min(seen + SWEEP_ROWS, (index_t)block) * rows.pitch; ++each)
    rows.strips[each] = 0;
  for (int each = 0; each < (LONG_SUMS ? 2 : 1) * arguments.features; ++each) sums[each] = (band){{0}};
  load_queries(arguments.queries, rows, &given, corner);
  statistics known[BAND_STRIPS];
  for (int strip = 0; strip < BAND_STRIPS; ++strip) known[strip] = (statistics){-INFINITY, 0, 0};

  for (index_t first = 0; first < seen; first += block) {
    const int count = min((index_t)block, seen - first);
    const coordinate at = advanced(first_key(&given, corner), TOKEN_AXIS, first);
    const global key_type* key = given.keys + key_offset(given.key_view, at);
    const global value_type* value = given.values + value_offset(given.value_view, at);
    for (int row = 0; row < count; ++row, key += component(given.key_view.strides.stride, TOKEN_AXIS))
      convert_key(row_of(rows, row), key, stride_of_x(given.key_view, KEY_INNER_AXIS),
                  given.key_view.extent.x, 0);
    score_keys(scores, strips, rows, count, arguments.queries, &given);

    band factors = {{0}};
#pragma unroll 1
    for (int strip = 0; strip < strips; ++strip) {
      const coordinate query = advanced(corner, TOKEN_AXIS, strip * STRIP_LENGTH);
      if (HAS_MASK) add_mask(scores, strip, rows.strips, &given, query, first, count);
      hide_later_keys(scores, strip, &given, component(query, TOKEN_AXIS), first, count);
      factors.strips[strip] = weigh_scores(scores, strip, count, &known[strip]);
    }
    for (int row = 0; row < count; ++row, value += component(given.value_view.strides.stride, TOKEN_AXIS))
      convert_value(row_of(rows, row), value, stride_of_x(given.value_view, VALUE_INNER_AXIS), features, 0);
    add_values(sums, carried, &factors, strips, rows, count, scores, features);
  }

#pragma unroll 1
  for (int strip = 0; strip < strips; ++strip) {
    store_means(&given, fused, sums, strip, rows.strips, (const float*)&known[strip].total,
                advanced(corner, TOKEN_AXIS, strip * STRIP_LENGTH));
  }
}
