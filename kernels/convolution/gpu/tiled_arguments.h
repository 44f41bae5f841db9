// The arguments of convolution_tiled.
#pragma once

#include "convolution/gpu/shares.h"
#include "convolution/gpu/stage.cl"

typedef struct {
  tiled_product work;
  const global int4* pieces;  // Each is a piece_read.
  local stage* stages;        // STAGES of them.
} convolution_tiled_arguments;
