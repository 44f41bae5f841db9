// The arguments of pool_sliding.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"
#include "pool/partial.cl"

typedef struct {
  index_t features, rows, columns;
  index_t band_rows;     // The output rows that are made at a time.
  index_t pixel, pitch;  // The entries of a pixel, and of a row, in local memory.
  index_t ahead;         // Each load asks the cache for the line this many bytes further on.
} pool_sliding_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
  pool_sliding_tile tile;
  local partial* restrict band;    // The input rows under a band.
  local partial* restrict lines;   // Those, pooled along y.
  local float* restrict divisors;  // One for each column, and then their reciprocals.
} pool_sliding_arguments;
