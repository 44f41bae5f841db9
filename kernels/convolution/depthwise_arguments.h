// The arguments of convolution_depthwise.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "convolution/sum_type.cl"

typedef struct {
  index_t window_z, stride_z, dilation_z;
  index_t pad_z, pad_y, pad_x;
  // The last input position that any window reads. A halo ends there, so a cell at the edge must not read on.
  index_t last_y, last_x;
  index_t group_inputs, zero_point;
} depthwise_sizes;

// How many items there are along the features, x, y and z.
typedef struct {
  divider runs, across, down, deep;
} depthwise_items;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  const global float* weights;  // For each tap and input feature of a group: one for each output feature.
  const global sum_type* starts;
  depthwise_sizes sizes;
  depthwise_items items;
  divider group_outputs;
} convolution_depthwise_arguments;
