// The arguments of copy_tiles.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/walk.h"
#include "copy/merged.h"

// Where an item starts a pass.
typedef struct {
  ushort position[6];  // In the tile.
  ushort local_offset;
  ushort length;  // The tile's positions from there on, along the pass's axis. 0 for an idle item.
} tile_place;

// One step of a pass: in positions, and in bytes of the tensor and of local memory.
typedef struct {
  index_t axis;
  divider distance;
  index_t bytes, local_bytes;
} tile_pass;

typedef struct {
  const global input_type* input;
  global output_type* output;
  merged_copy copy;
  walk order;
  const global ushort8* places;  // For each item, a tile_place for reading and one for writing.
  tile_pass reading, writing;
  index_t staged;  // 0 if both passes are the same: the elements then stay in registers.
  local input_type* tile;
} copy_tiles_arguments;
