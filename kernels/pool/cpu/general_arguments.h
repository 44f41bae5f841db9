// The arguments of pool_general.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"
#include "pool/partial.cl"

typedef struct {
  index_t features, rows, columns;
  index_t pixel, pitch;  // The entries of a pixel, and of a line, in local memory.
} pool_general_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
  pool_general_tile tile;
  index_t feature_step;           // From one feature of the output to the next.
  local partial* restrict lines;  // One for each row of the tile.
} pool_general_arguments;
