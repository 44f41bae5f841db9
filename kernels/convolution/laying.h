// How weights are laid out for a fast kernel.
#pragma once

#include "common/index.cl"

// Each group's output features are cut into strips. The laid-out weights hold as many elements for
// each group, strip and step, with steps fastest.
typedef struct {
  index_t groups, group_inputs, group_outputs;
  index_t inverse;                 // 1 for a deconvolution, whose weights have the input features first.
  index_t strips, strip_features;  // The strips of one group, and the features of one strip.
  index_t step_pieces;
} laid_weights_shape;
