// The arguments of pool_unaligned.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/read_ahead.h"
#include "common/view.h"
#include "pool/geometry.h"
#include "pool/partial.cl"

// How the output is cut into tiles.
typedef struct {
  divider bands;       // In a plane. With more than one, a tile lies in one plane.
  divider input_rows;  // The most that a tile reads, in all its planes.
  divider columns;     // Of the output.
  divider runs_down;   // In each plane of a tile.
  divider features;
  index_t planes, all_planes;  // In a tile, and in the tensor.
  index_t runs_across;
} pool_unaligned_tile;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  index_t input_size;  // The offset of the end of the input's buffer.
  input_stream stream;
  pool_unaligned_tile tile;
  local uint4* stage;    // First for the input, and then for the output.
  local partial* lines;  // The results of the first pass.
} pool_unaligned_arguments;
