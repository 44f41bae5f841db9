// The kernels of the matrix product, and what the tags decide about each.
#pragma once

#include <tenslet/ops/convolution/kernels.hpp>
#include <tenslet/ops/matmul/definition.hpp>

namespace tenslet::detail {

/// One matrix of weights, as a convolution with a window of one pixel.
struct matmul_convolution : kernel_defaults {
  static constexpr std::string_view name = "matmul_convolution";
  static constexpr int variants = convolution_tiled::variants;

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.rank() > 5 ? "takes at most 5 axes" : refusal_of_blocks(tags);
  }

  static planning plan(const problem& task, const target& where);
};

struct matmul_reference : kernel_defaults {
  static constexpr std::string_view name = "matmul_reference";

  static planning plan(const problem& task, const target& where);
};

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/ops/matmul/convolution.ipp>
#include <tenslet/ops/matmul/reference.ipp>
#endif
