// The arguments of convolution_panel.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/pieces.h"
#include "convolution/product.h"
#include "convolution/sum_type.cl"

// The digits of an item's number, lowest first; the group comes last. Items that follow one another then
// share their weights.
typedef struct {
  divider pixel_tiles, phases, feature_tiles;
} panel_tiles;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  const global sum_type* weights;
  const global sum_type* starts;
  const global int4* pieces;  // Each is a piece_read.
  const global convolution_phase* phases;
  convolution_product product;
  panel_tiles tiles;
  index_t groups;
  index_t tile_strips;  // At most TILE_STRIPS.
} convolution_panel_arguments;
