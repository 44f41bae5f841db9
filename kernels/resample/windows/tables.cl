// The sampler that looks its windows up. See sampler.cl.
//
// OWN_ITEMS  each item of the batch has its own tables, and its own frame to read
// HAS_FILL   a window's coverage may be less than 1
#pragma once

#include "resample/windows/tables.h"

typedef struct {
  window_tables tables;
  index_t frame;
} sampler;

INLINE sampler table_sampler(window_tables tables, index_t item) {
  if (OWN_ITEMS) tables.words += item * tables.item_stride;
  return (sampler){tables, OWN_ITEMS ? ((const global table_heading*)tables.words)->frame : item};
}

typedef struct {
  int first, taps;
  float coverage;
  float2 leading_weights;  // The first two.
  const global float* weights;
  index_t weight_stride;
} window;

INLINE window window_at(const sampler* taps, int axis, int position, int fixed_taps) {
  const axis_table along = axis == AXIS_X ? taps->tables.x : axis == AXIS_Y ? taps->tables.y : taps->tables.z;
  const global float* words = (const global float*)taps->tables.words + along.start;
  const int count = fixed_taps != 0 ? fixed_taps : along.taps;
  if (axis == AXIS_X) {
    const global float* weights = words + ENTRY_WEIGHTS * along.step + position;
    return (window){.first = as_int((words + ENTRY_FIRST * along.step)[position]),
                    .taps = count,
                    .coverage = HAS_FILL ? (words + ENTRY_COVERAGE * along.step)[position] : 1.0f,
                    .leading_weights = (float2)(weights[0], weights[along.step]),
                    .weights = weights,
                    .weight_stride = along.step};
  }
  const int entry_vectors = fixed_taps != 0 ? (ENTRY_WEIGHTS + fixed_taps + 3) / 4 : (int)along.step / 4;
  const global float4* entry = (const global float4*)words + position * entry_vectors;
  const float4 head = *entry;
  return (window){.first = as_int(head.x),
                  .taps = count,
                  .coverage = HAS_FILL ? head.y : 1.0f,
                  .leading_weights = head.zw,
                  .weights = (const global float*)entry + ENTRY_WEIGHTS,
                  .weight_stride = 1};
}

INLINE float weight_of(const sampler* taps, window from, index_t tap) {
  return from.weights[tap * from.weight_stride];
}

INLINE float fixed_weight(const sampler* taps, window from, int tap) {
  return tap == 0 ? from.leading_weights.x : tap == 1 ? from.leading_weights.y : weight_of(taps, from, tap);
}
