// Plans kernels/convolution/keep_constant.cl.
#pragma once

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/convolution/keep_constant_arguments.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

struct kept_tensor {
  buffer_id buffer;
  descriptor tensor;
};

/// Adds a set-up launch that copies the weights or the bias, and returns the copy.
inline kept_tensor keep_constant(plan& steps, buffer_id original, descriptor tensor) {
  const byte_range range = element_count(tensor.extents) == 0 ? byte_range{} : bytes_touched(tensor, 0);
  const std::int64_t bytes = range.end - range.begin;
  const buffer_id copy = steps.add_scratch(bytes);
  launch_builder(steps).set_up().items(bytes).finish(kernel::convolution_keep_constant_arguments{
      .original = original, .copy = copy, .first_byte = range.begin, .bytes = bytes});
  tensor.spacing.offset -= range.begin / size_of(tensor.type);
  return {copy, tensor};
}

}  // namespace tenslet::detail
