// The local memory of winograd.cl.
//
// TILE_FEATURES  32 or 64
#pragma once

#define POINTS 16
#define TILE_QUADS 32
#define STEP_INPUTS 8
// The vectors of weights for half a step: [POINTS][STEP_INPUTS / 2][TILE_FEATURES / 4].
#define HALF_WEIGHTS (POINTS * STEP_INPUTS / 2 * TILE_FEATURES / 4)

typedef union {
  struct {
    // Each input feature has its vectors of quads in another order, which spreads writes over the banks.
    float4 inputs[POINTS][STEP_INPUTS][TILE_QUADS / 4];
    uint4 weights[2][HALF_WEIGHTS];
  } step;
  float4 sums[POINTS][TILE_QUADS][4];  // Of 16 features at a time.
} winograd_stage;
