#pragma once

#include <tenslet/core/integer_steps.hpp>
#include <tenslet/kernels/elementwise/reference_arguments.hpp>
#include <tenslet/ops/arrange/views.hpp>
#include <tenslet/ops/elementwise/operator.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string elementwise_definition::parameters() const {
  return text(step_name(), wraps_ ? " wrap" : "");
}

TENSLET_INLINE shape elementwise_definition::output_shape(std::span<const shape> inputs) const {
  if (static_cast<std::size_t>(function_) >= step_names.size()) fail("unknown function");
  if (inputs.size() != 2) fail("takes 2 inputs, not ", inputs.size());
  shape extents = inputs[0];
  bool fits = extents.size() == inputs[1].size();
  for (std::size_t position = 0; fits && position < extents.size(); ++position) {
    if (extents[position] == 1) extents[position] = inputs[1][position];
    fits = inputs[1][position] == 1 || inputs[1][position] == extents[position];
  }
  if (!fits) fail("the inputs ", inputs[0], " and ", inputs[1], " do not broadcast");
  return extents;
}

TENSLET_INLINE std::optional<integer_range> elementwise_definition::integer_results(
    const problem& task) const {
  const std::optional<integer_range> left = range_of(task.inputs[0].type);
  if (wraps_ || !left) return std::nullopt;
  return range_after(step_with(bound_tensor{task.inputs[1]}).steps()[0], *left);
}

TENSLET_INLINE std::optional<binary_step> elementwise_definition::as_step(const problem& task) const {
  if (task.input_range() && (wraps_ || function_ == binary::quotient)) return std::nullopt;
  return binary_step{step_name(), commutes()};
}

TENSLET_INLINE epilogue elementwise_definition::step_with(const operand& second) const {
  return one_step(step_name(), {second});
}

TENSLET_INLINE planning elementwise_streaming::plan(const problem& task, const target& where) {
  const auto& what = task.as<elementwise_definition>();
  const descriptor& output = task.output();
  if (!what.as_step(task) && !is_float(output.type) && task.fused.empty())
    return decline("can neither wrap nor truncate");
  const std::size_t first = task.inputs[0].extents != output.extents && what.commutes() ? 1 : 0;
  if (task.inputs[first].extents != output.extents) return decline("cannot broadcast its first input");
  const epilogue chain = what.step_with(bound_tensor{task.inputs[1 - first]}) | task.fused;
  detail::plan steps;
  append_reorder(steps, where, task.inputs[first], first, output, chain, 1 - first);
  return steps;
}

struct elementwise_constants {
  TENSLET_CONSTANTS(function, wraps);
};

TENSLET_INLINE planning elementwise_reference::plan(const problem& task, const target& /*where*/) {
  const auto& what = task.as<elementwise_definition>();
  detail::plan steps;
  const descriptor &left = task.inputs[0], &right = task.inputs[1];
  launch_builder(steps)
      .declare("left", {left.type, left.layout})
      .declare("right", {right.type, right.layout})
      .declare("output", task.tags().output)
      .constants(elementwise_constants{.function = static_cast<int>(what.function()), .wraps = what.wraps()})
      .fuse(task)
      .items(stored_count(task.output()))
      .finish(kernel::elementwise_reference_arguments{.left = input_buffer(0),
                                                      .right = input_buffer(1),
                                                      .output = output_buffer(),
                                                      .left_view = kernel_view(left),
                                                      .right_view = kernel_view(right),
                                                      .output_view = kernel_view(task.output())});
  return steps;
}

}  // namespace tenslet::detail
