// Reads the caller's weights, for the kernels that lay them out.
#pragma once

#include "convolution/laying.h"
#include "convolution/weights.cl"

// The weight that joins a group's input feature `from` to its output feature `to`. `tap` counts through the
// window, x fastest.
INLINE weights_type read_weight(const global weights_type* weights, view weights_view,
                                laid_weights_shape shape, index_t group, index_t from, index_t to,
                                index_t tap) {
  const coordinate window = weights_view.extent;
  const coordinate at = {
      .b = shape.inverse ? group * shape.group_inputs + from : group * shape.group_outputs + to,
      .f = shape.inverse ? to : from,
      .z = tap / window.x / window.y,
      .y = tap / window.x % window.y,
      .x = tap % window.x};
  return weights[weights_offset(weights_view, at)];
}
