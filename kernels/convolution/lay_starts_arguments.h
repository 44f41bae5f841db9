// The arguments of convolution_lay_starts.
#pragma once

#include "common/view.h"
#include "convolution/bias.cl"
#include "convolution/laying.h"
#include "convolution/pieces.h"
#include "convolution/sum_type.cl"
#include "convolution/weights.cl"

typedef struct {
  const global weights_type* weights;
  const global bias_type* bias;  // Not read unless `has_bias`.
  view weights_view, bias_view;
  index_t has_bias;
  index_t zero_point;       // 0 if the kernel subtracts it from each element itself.
  global sum_type* starts;  // For each phase, group, strip and feature, with features fastest.
  laid_weights_shape shape;
  const global piece_weights* pieces;
  const global convolution_phase* phases;
  index_t phase_count;
} convolution_lay_starts_arguments;
