// Arithmetic between two tensors, either of which may be broadcast.
#pragma once

#include <array>

#include <tenslet/kernels/elementwise.hpp>
#include <tenslet/ops/arrange/copying.hpp>

namespace tenslet {

enum class binary { sum, difference, product, quotient, minimum, maximum };

namespace detail {

class elementwise_definition : public same_rank_definition {
public:
  explicit elementwise_definition(binary function) : function_(function) {}

  std::string_view name() const override { return "elementwise"; }
  std::string parameters() const override { return std::string(step_name()); }
  tensor_counts arity() const override { return {.inputs = 2}; }

  shape output_shape(std::span<const shape> inputs) const override {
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

  binary function() const { return function_; }
  bool commutes() const { return function_ != binary::difference && function_ != binary::quotient; }
  /// The same arithmetic on floats, with `second` as the operand of an epilogue.
  epilogue as_step(const operand& second) const { return one_step(step_name(), {second}); }

private:
  static constexpr std::array<std::string_view, 6> step_names{"add",    "subtract", "multiply",
                                                              "divide", "min",      "max"};

  std::string_view step_name() const { return step_names.at(static_cast<std::size_t>(function_)); }

  binary function_;
};

/// A reorder of one input, with the other as an operand.
struct elementwise_streaming : kernel_defaults {
  static constexpr std::string_view name = "elementwise_streaming";

  static planning plan(const elementwise_definition& what, const problem& task, const target& where) {
    const descriptor& output = task.output();
    if (!is_float(task.inputs[0].type) && !is_float(task.inputs[1].type) && !is_float(output.type) &&
        task.fused.empty()) {
      return decline("works in floats");
    }
    const std::size_t first = task.inputs[0].extents != output.extents && what.commutes() ? 1 : 0;
    if (task.inputs[first].extents != output.extents) return decline("cannot broadcast its first input");
    const epilogue chain = what.as_step(bound_tensor{task.inputs[1 - first]}) | task.fused;
    detail::plan steps;
    append_reorder(steps, where, task.inputs[first], first, output, chain, 1 - first);
    return steps;
  }
};

struct elementwise_reference : kernel_defaults {
  static constexpr std::string_view name = "elementwise_reference";

  struct constants {
    TENSLET_CONSTANTS(function);
  };

  static planning plan(const elementwise_definition& what, const problem& task, const target& /*where*/) {
    detail::plan steps;
    launch_builder(steps, name, {sources::elementwise_reference})
        .constants(constants{static_cast<int>(what.function())})
        .tensor("left", input_buffer(0), task.inputs[0])
        .tensor("right", input_buffer(1), task.inputs[1])
        .tensor("output", output_buffer(), task.output())
        .fuse(task.fused)
        .items(stored_count(task.output()))
        .finish();
    return steps;
  }
};

struct elementwise_operator : elementwise_definition {
  using elementwise_definition::elementwise_definition;
  using kernels = kernel_list<elementwise_streaming, elementwise_reference>;
};

}  // namespace detail

/// Where the inputs' extents differ, one is 1. Between three integer tensors, and without an epilogue, the
/// arithmetic is exact and wraps as in C, with a quotient by 0 being 0. Otherwise it is in f32.
inline auto elementwise(binary function, const epilogue& fused = {}) {
  return operation<detail::elementwise_operator>(detail::elementwise_operator(function), fused);
}

}  // namespace tenslet
