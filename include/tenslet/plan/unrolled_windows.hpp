// The options of kernels that unroll their windows along y and x, in pooling and convolution alike.
#pragma once

#include <tenslet/core/window.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

struct unrolled_window_constants {
  TENSLET_CONSTANTS(window_y, stride_y, dilation_y, window_x, stride_x, dilation_x);
};

inline unrolled_window_constants unrolled(const axis_window& y, const axis_window& x) {
  return {.window_y = y.window,
          .stride_y = y.stride,
          .dilation_y = y.dilation,
          .window_x = x.window,
          .stride_x = x.stride,
          .dilation_x = x.dilation};
}

}  // namespace tenslet::detail
