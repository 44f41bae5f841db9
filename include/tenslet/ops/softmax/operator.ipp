#pragma once

#include <tenslet/kernels/softmax/reference_arguments.hpp>
#include <tenslet/ops/softmax/operator.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string softmax_definition::parameters() const { return text("axis ", axis_); }

TENSLET_INLINE shape softmax_definition::output_shape(std::span<const shape> inputs) const {
  along(inputs[0].size());
  return inputs[0];
}

struct softmax_constants {
  TENSLET_CONSTANTS(axis, long_sums);
};

TENSLET_INLINE planning softmax_reference::plan(const problem& task, const target& where) {
  const auto& softmax = task.as<softmax_definition>();
  const axis along = softmax.along(task.output().extents.size());
  detail::plan steps;
  launch_builder(steps, where)
      .constants(softmax_constants{.axis = static_cast<int>(along), .long_sums = true})
      .fuse(task)
      .items(stored_count(task.output()) / addressing(task.output()).stored_extents()[slot(along)])
      .finish(kernel::softmax_reference_arguments{.input = input_buffer(),
                                                  .output = output_buffer(),
                                                  .input_view = kernel_view(task.input()),
                                                  .output_view = kernel_view(task.output())});
  return steps;
}

}  // namespace tenslet::detail
