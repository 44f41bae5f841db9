// The arguments of pool_overlapping.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"

// The items of a step: one for each bundle of features and each column of the tile.
typedef struct {
  divider inner;  // The number of bundles or of columns: whichever are adjacent in memory.
  index_t count;
} pool_step_items;

typedef struct {
  pool_step_items reading, writing;
  divider bundles;
  index_t input_columns, output_columns;
  index_t input_pitch, output_pitch;  // From one bundle to the next, in `pooled_down` and in `pooled`.
} pool_overlapping_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
  pool_overlapping_tile tile;
  local uint4* pooled_down;
  local uint4* pooled;
} pool_overlapping_arguments;
