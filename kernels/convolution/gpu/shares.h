// What the kernels that make a convolution as a tiled matrix product are given.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/pieces.h"
#include "convolution/product.h"
#include "convolution/sum_type.cl"

// The digits of a share's number, lowest first; the tile of pixels comes last. Shares that run at the same
// time then read the same input.
typedef struct {
  divider feature_tiles, groups, phases, parts;
} share_digits;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  const global uint4* weights;
  const global sum_type* starts;
#if INVERSE
  const global convolution_phase* phases;
#endif
  convolution_product product;
  share_digits digits;
  index_t part_steps;  // The steps in one part of a sum.
} tiled_product;
