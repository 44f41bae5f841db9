// The arguments of pool_overlapping.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"
#include "pool/partial.cl"

// The items of a step: one for each feature and column of the tile.
typedef struct {
  divider inner;  // The number of features or of columns: whichever are adjacent in memory.
  index_t count;
} pool_step_items;

typedef struct {
  pool_step_items reading, writing;
  divider features;
  index_t input_columns, output_columns;
  index_t input_pitch, output_pitch;  // From one feature to the next, in `pooled_down` and in `pooled`.
} pool_overlapping_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
  pool_overlapping_tile tile;
  local partial* pooled_down;
  local partial* pooled;
} pool_overlapping_arguments;
