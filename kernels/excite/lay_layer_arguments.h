// The arguments of excite_lay_layer.
#pragma once

#include "common/view.h"
#include "convolution/bias.cl"
#include "convolution/weights.cl"

typedef struct {
  const global weights_type* weights;
  const global bias_type* bias;
  view weights_view, bias_view;
  index_t has_bias;
  global weights_type* laid_weights;
  global float* laid_biases;
  index_t pitch;
} excite_lay_layer_arguments;
