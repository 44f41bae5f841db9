// The arguments of convolution_tiled.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/gpu/stage.cl"
#include "convolution/pieces.h"
#include "convolution/product.h"
#include "convolution/sum_type.cl"

// The digits of a work group's number, lowest first; the tile of pixels comes last. Work groups that run at
// the same time then share their input.
typedef struct {
  divider feature_tiles, groups, phases, parts;
} product_tiles;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  const global uint4* weights;
  const global sum_type* starts;
  const global int4* pieces;  // Each is a piece_read.
  const global convolution_phase* phases;
  convolution_product product;
  product_tiles tiles;
  index_t part_steps;   // The steps in one part of a sum.
  local stage* stages;  // STAGES of them.
} convolution_tiled_arguments;
