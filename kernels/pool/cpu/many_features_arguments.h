// The arguments of pool_many_features.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"

typedef struct {
  index_t features, rows;
  // Each pixel asks the cache for the next `pace` bytes of the input. The first pixel of a row starts `ahead`
  // bytes past the first input row of its window.
  index_t ahead, pace;
} pool_many_features_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
  pool_many_features_tile tile;
  index_t whole_begin, whole_end;  // The output columns whose windows lie inside the input along x.
} pool_many_features_arguments;
