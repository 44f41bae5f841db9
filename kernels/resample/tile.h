// The output of the kernels that gather each pixel of a tile by itself. See tile.cl.
#pragma once

#include "camera/planes.h"
#include "common/output.cl"
#include "common/view.h"

typedef struct {
  global output_type* elements;
  view view;
  frame_grid grid;
  index_t pitch;       // From one row of the stage to the next, in elements.
  index_t plane_size;  // Of the stage, in chunks of 16 bytes.
  local uint4* stage;
} tiled_output;
