// How the CPU kernels cut an output into tiles. ops/resample/cpu/tiles.hpp decides it, and tiles.cl follows
// it.
#pragma once

#include "common/index.cl"

// A tile is `rows` rows of `segment` pixels, in each of `tile_planes` planes. The last segment of a row also
// takes what remains of it. A plane is one layer of `channels` features of one item of the batch.
typedef struct {
  divider segments, strips;       // The digits of a tile's number, fastest first. The rest counts planes.
  divider depth, channel_groups;  // The digits of a plane's number. The rest is the item of the batch.
  index_t segment, rows, tile_planes, planes, channels;
  index_t input_height;
} resample_tile_grid;
