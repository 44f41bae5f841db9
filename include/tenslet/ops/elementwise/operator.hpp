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
  /// `wrap` is for integers with no epilogue, as ONNX has them.
  explicit elementwise_definition(binary function, overflow policy = overflow::saturate)
      : function_(function), wraps_(policy == overflow::wrap) {}

  std::string_view name() const override { return "elementwise"; }
  std::string parameters() const override { return text(step_name(), wraps_ ? " wrap" : ""); }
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

  /// A quotient counts as a fraction: `is_a_step` has the one case in which it is not.
  std::optional<integer_range> integer_results(const problem& task) const override {
    const std::optional<integer_range> left = range_of(task.inputs[0].type);
    if (wraps_ || !left) return std::nullopt;
    return range_after(as_step(bound_tensor{task.inputs[1]}).steps()[0], *left);
  }

  /// Whether `as_step` gives the same results. Between two integers it can neither wrap nor truncate.
  bool is_a_step(const problem& task) const {
    return !task.input_range() || (!wraps_ && function_ != binary::quotient);
  }

  bool wraps() const { return wraps_; }
  binary function() const { return function_; }
  bool commutes() const { return function_ != binary::difference && function_ != binary::quotient; }
  /// The same arithmetic, with `second` as the operand of an epilogue.
  epilogue as_step(const operand& second) const { return one_step(step_name(), {second}); }

private:
  static constexpr std::array<std::string_view, 6> step_names{"add",    "subtract", "multiply",
                                                              "divide", "min",      "max"};

  std::string_view step_name() const { return step_names.at(static_cast<std::size_t>(function_)); }

  binary function_;
  bool wraps_;
};

/// A reorder of one input, with the other as an operand.
struct elementwise_streaming : kernel_defaults {
  static constexpr std::string_view name = "elementwise_streaming";

  static planning plan(const elementwise_definition& what, const problem& task, const target& where) {
    const descriptor& output = task.output();
    if (!what.is_a_step(task) && !is_float(output.type) && task.fused.empty())
      return decline("can neither wrap nor truncate");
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
    TENSLET_CONSTANTS(function, wraps);
  };

  static planning plan(const elementwise_definition& what, const problem& task, const target& /*where*/) {
    detail::plan steps;
    launch_builder(steps, name, {sources::elementwise_reference})
        .constants(constants{static_cast<int>(what.function()), what.wraps()})
        .tensor("left", input_buffer(0), task.inputs[0])
        .tensor("right", input_buffer(1), task.inputs[1])
        .tensor("output", output_buffer(), task.output())
        .fuse(task)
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

/// Where the inputs' extents differ, one is 1. Integers stay exact, and saturate. Their quotient is truncated
/// if the output is an integer and there is no epilogue; it is then 0 for a divisor of 0.
inline auto elementwise(binary function, const epilogue& fused = {}) {
  return operation<detail::elementwise_operator>(detail::elementwise_operator(function), fused);
}

}  // namespace tenslet
