// The arguments of convolution_reference.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/bias.cl"
#include "convolution/weights.cl"

typedef struct {
  index_t stride, dilation, pad_begin;
} convolution_axis;

typedef struct {
  const global input_type* input;
  global output_type* output;
  const global weights_type* weights;
  const global bias_type* bias;  // Not read unless `has_bias`.
  view input_view, output_view, weights_view, bias_view;
  index_t has_bias, zero_point;
  index_t inverse;  // 1 for a deconvolution.
  index_t group_inputs, group_outputs;
  convolution_axis z, y, x;
} convolution_reference_arguments;
