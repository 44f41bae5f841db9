// The arguments of convolution_winograd.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/gpu/winograd_stage.cl"
#include "convolution/product.h"
#include "convolution/weights.cl"

typedef struct {
  const global float* input;
  global output_type* output;
  view input_view, output_view;
  const global uint4* weights;
  const global float* starts;
  convolution_grid grid;  // Of quads.
  divider feature_tiles;
  index_t quads, steps, pad_y, pad_x;
  const global weights_type* taps;  // The weights as the caller gave them.
  view taps_view;
  local winograd_stage* stage;
} convolution_winograd_arguments;
