// What both kernels of excite are given.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

// A layer as excite_lay_layer leaves it: a row of `pitch` weights for each input, and `pitch` biases.
typedef struct {
  const global input_type* weights;
  const global float* biases;
  index_t inputs, outputs, pitch;
} excite_layer;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  excite_layer first, second;
  index_t activation, scales_input;
} excite_tensors;
