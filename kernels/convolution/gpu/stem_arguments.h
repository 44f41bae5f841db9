// The arguments of convolution_stem.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/gpu/patch.cl"
#include "convolution/sum_type.cl"

// The digits of a group's number, lowest first; the batch item comes last.
typedef struct {
  divider feature_tiles, across, down;
} stem_tiles;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  const global uint4* weights;
  const global sum_type* starts;
  stem_tiles tiles;
  index_t pad_y, pad_x, zero_point;
  local patch_pixel* patch;  // PATCH_PIXELS of them.
} convolution_stem_arguments;
