// The arguments of pool_planes.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "pool/geometry.h"

// Rows of cells are numbered through all planes, and a tile is `tile_rows` of them.
typedef struct {
  divider across, down, layers;  // The cells of a plane along x, y and z.
  divider features;              // The planes of a batch item.
  index_t tile_rows, all_rows;
} pool_cells;

typedef struct {
  const global input_type* input;
  global output_type* output;
  pool_geometry windows;
  index_t input_origin, output_origin;
  index_t input_size;  // The offset of the end of the input's buffer.
  pool_cells cells;
  local uint4* input_stage;
  local uint4* output_stage;
} pool_planes_arguments;
