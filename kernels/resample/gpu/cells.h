// How an output is cut into cells. ops/resample/gpu/cells.hpp decides it, and cells.cl follows it.
//
// STAGED  see stage.cl
#pragma once

#include "common/index.cl"

// Where items work out their windows, so many share those of their rows. See SHARES_ROWS in row_windows.cl.
enum { ROW_TEAM = 8 };

typedef struct {
  local uint4* memory;
  index_t group_strips, all_strips;
  index_t segment_elements, row_elements;
  index_t pitch;   // In elements, from one row of the stage to the next.
  divider chunks;  // The most 16-byte chunks in a stretch.
} cell_stage;

// A row of the output is cut into `segments`, of `items_per_row` items each. A strip is the cells of one
// segment, side by side: it is `rows` rows high. The first five members are the digits of an item's number,
// fastest first, and what remains of that number is the plane.
typedef struct {
  divider items_per_row, segments, strips, depth, channel_groups;
  divider channels;  // Those that are interleaved with x.
  index_t planes, row_length, rows;
#if STAGED
  cell_stage stage;
#endif
} cell_grid;
