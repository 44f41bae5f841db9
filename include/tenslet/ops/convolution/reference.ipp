// Plans kernels/convolution/reference.cl.
#pragma once

#include <tenslet/kernels/convolution/reference_arguments.hpp>
#include <tenslet/ops/convolution/kernels.hpp>
#include <tenslet/ops/convolution/task.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning convolution_reference::plan(const problem& task, const target& where) {
  const convolution_task convolution(task);
  const convolution_definition& what = convolution.what;
  const convolution_geometry& geometry = convolution.geometry;
  const auto argument_of = [](const axis_window& along) {
    return kernel::convolution_axis{
        .stride = along.stride, .dilation = along.dilation, .pad_begin = along.pad_begin};
  };

  detail::plan steps;
  // Without a bias, the weights stand in for it.
  const bool has_bias = what.bias() != nullptr;
  const kept_tensor weights = keep_constant(steps, constant_buffer(0), what.weights());
  const kept_tensor bias = has_bias ? keep_constant(steps, constant_buffer(1), *what.bias()) : weights;
  launch_builder(steps, where)
      .declare("weights", {weights.tensor.type, weights.tensor.layout})
      .declare("bias", {bias.tensor.type, bias.tensor.layout})
      .constants(convolution.sum_constants())
      // One program serves all zero points, 0 among them.
      .constants(
          convolution_operand_constants{.matrix = false, .has_zero_point = is_8_bit(task.input().type)})
      .fuse(task)
      .items(stored_count(task.output()))
      .finish(kernel::convolution_reference_arguments{.input = input_buffer(),
                                                      .output = output_buffer(),
                                                      .weights = weights.buffer,
                                                      .bias = bias.buffer,
                                                      .input_view = kernel_view(task.input()),
                                                      .output_view = kernel_view(task.output()),
                                                      .weights_view = kernel_view(weights.tensor),
                                                      .bias_view = kernel_view(bias.tensor),
                                                      .has_bias = has_bias,
                                                      .zero_point = what.zero_point(),
                                                      .inverse = geometry.inverse,
                                                      .group_inputs = geometry.group_inputs,
                                                      .group_outputs = geometry.group_outputs,
                                                      .z = argument_of(geometry.z()),
                                                      .y = argument_of(geometry.y()),
                                                      .x = argument_of(geometry.x())});
  return steps;
}

}  // namespace tenslet::detail
