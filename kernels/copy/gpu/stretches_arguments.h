// The arguments of copy_stretches. Offsets count elements, unless their name says otherwise.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

// How tiles follow one another along one strand. The last is moved back to end with the strand.
typedef struct {
  divider tiles;
  index_t distance, last_start;
  index_t overlaps;  // 1 if the tiles leave no part of a sector to be written between them.
  index_t input_stride, output_stride;
  index_t axis, unit;  // One step is `unit` positions along `axis`.
} strand_cut;

// A tile's stretches on one side.
typedef struct {
  index_t origin;  // Of the first tile.
  index_t count, length;
  divider chunks;  // The most that are moved for one stretch.
} tile_stretches;

// From an element to its twin in the other half of the tile.
typedef struct {
  index_t from_bytes, to_bytes;  // In the stages.
  coordinate distance;
} tile_halving;

typedef struct {
  const global input_type* input;
  global output_type* output;
  index_t input_size, shift;
  coordinate corner, extent;  // Of the first tile, and of the output.
  strand_cut cuts[CUTS];
  tile_stretches reading, writing;
  tile_halving halvings[HALVINGS];
  const global int2* starts;  // Of each stretch, in the tensor and in its stage. The input's come first.
  const global uint* places;  // Two byte offsets: in the input's stage, and above it in the output's.
  const global ushort8* positions;  // The same places as coordinates in the tile.
  index_t place_count;
  index_t splits_sectors;  // 0 if all the output's stretches are made of whole sectors.
  index_t has_holes;       // 1 if some sectors of the output hold padding.
  index_t output_stage;    // Where it begins, in chunks.
  local uint4* stages;
} copy_stretches_arguments;
