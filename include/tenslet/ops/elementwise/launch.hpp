// What the planners of kernels/elementwise share.
#pragma once

#include <tenslet/kernels/elementwise/operands.hpp>
#include <tenslet/ops/elementwise/operator.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

struct elementwise_constants {
  TENSLET_CONSTANTS(function, wraps, has_condition);
};

/// A launch with the options of kernels/elementwise/function.cl, and the epilogue.
inline launch_builder start_elementwise(plan& steps, const problem& task) {
  const auto& what = task.as<broadcasting_definition>();
  const std::size_t left = task.inputs.size() - 2;
  launch_builder launch(steps);
  if (left > 0) launch.declare("condition", task.tags().input);
  return launch.declare("left", {task.inputs[left].type, task.inputs[left].layout})
      .declare("right", {task.inputs.back().type, task.inputs.back().layout})
      .declare("output", task.tags().output)
      .constants(elementwise_constants{
          .function = what.function_number(), .wraps = what.wraps(task), .has_condition = left > 0})
      .fuse(task);
}

inline kernel::elementwise_inputs elementwise_inputs_of(const problem& task) {
  const std::size_t left = task.inputs.size() - 2;
  return {.left = input_buffer(left),
          .right = input_buffer(left + 1),
          .left_view = kernel_view(task.inputs[left]),
          .right_view = kernel_view(task.inputs.back()),
          .condition = left > 0 ? std::optional(input_buffer()) : std::nullopt,
          .condition_view = left > 0 ? std::optional(kernel_view(task.input())) : std::nullopt};
}

}  // namespace tenslet::detail
