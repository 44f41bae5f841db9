// The arguments of pool_whole_planes.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/partial.cl"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  walk order;
  index_t planes;  // In a tile.
  index_t plane_size;
  local partial* restrict line;  // LANES entries.
} pool_whole_planes_arguments;
