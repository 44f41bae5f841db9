// A stage of tiled.cl: what a group multiplies in one step of the sum.
//
// STEP_SLICES     the slices in a step
// STAGED_WEIGHTS  the stage holds the weights as well as the rows
#pragma once

#include "convolution/gpu/tile.cl"

#define STEP_CHUNKS (4 * STEP_SLICES)
#define STEP_WEIGHTS (SLICE_WEIGHTS * STEP_SLICES)

typedef struct {
  uint4 rows[STEP_SLICES * TILE_PIXELS * ROW_PITCH];
#if STAGED_WEIGHTS
  uint4 weights[STEP_WEIGHTS];
#endif
} stage;

// Where a chunk lies in `rows`. In the second slice, rows 0 and 1 swap places, as do 2 and 3 and so on. The
// two slices of a row are then written to different banks.
INLINE uint place_in_stage(uint row_number, uint slice, uint chunk_number) {
  return (slice * TILE_PIXELS + (row_number ^ slice)) * ROW_PITCH + chunk_number;
}
