// The arguments of resample_inner_features.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/vectors.cl"
#include "common/view.h"
#include "resample/cpu/tiles.h"
#include "resample/windows/sampler.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  index_t input_size;  // Of the buffer. No wide load may reach past it.
  resample_tile_grid grid;
  local floats* restrict stage;  // One line.
  resample_windows windows;
  float4 fill;
} resample_inner_features_arguments;
