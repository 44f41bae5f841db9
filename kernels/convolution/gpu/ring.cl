// The local memory of squads.cl: a ring of stages that some squads fill, and the others multiply.
//
// SHIFTS         the multiplying squads form so many shifts, which take the group's shares in turn
// SHIFT_SQUADS   the squads of a shift. Each has one block of a tile's pixels.
// TILE_FEATURES  the other side of a tile
// STAGES         the steps that the ring holds
#pragma once

#include "vendor/nvidia_squads.cl"

#define TILE_PIXELS (SHIFT_SQUADS * BLOCK_LINES)
#define STEP_WEIGHTS (TILE_FEATURES * LINE_CHUNKS)

typedef struct {
  uint4 rows[TILE_PIXELS * LINE_CHUNKS], weights[STEP_WEIGHTS];
} stage;

typedef struct __attribute__((aligned(SHEET_ALIGNMENT))) {
  stage stages[STAGES];
#if SQUAD_PTX
  signal filled[STAGES], emptied[STAGES], turns[SHIFTS];
#endif
} ring;
