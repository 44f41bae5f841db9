// The arguments of convolution_join.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/product.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  convolution_grid grid;
  divider runs;  // In a pixel.
  index_t parts;
} convolution_join_arguments;
