// Arithmetic between two tensors, either of which may be broadcast.
#pragma once

#include <array>

#include <tenslet/core/steps.hpp>
#include <tenslet/ops/arrange/definition.hpp>
#include <tenslet/ops/copy/definition.hpp>

namespace tenslet {

/// What `elementwise` makes of two elements.
enum class binary { sum, difference, product, quotient, minimum, maximum };

namespace detail {

class elementwise_definition : public same_rank_definition {
public:
  /// `wrap` is for integers with no epilogue, as ONNX has them.
  explicit elementwise_definition(binary function, overflow policy = overflow::saturate)
      : function_(function), wraps_(policy == overflow::wrap) {}

  std::string_view name() const override { return "elementwise"; }
  std::string parameters() const override;
  std::size_t input_count() const override { return 2; }
  operator_traits traits() const override { return {.layouts = layout_need::shared}; }

  shape output_shape(std::span<const shape> inputs) const override;

  /// A quotient counts as a fraction: `as_step` has the one case in which it is not.
  std::optional<integer_range> integer_results(const problem& task) const override;

  /// Between two integers, a step can neither wrap nor truncate.
  std::optional<binary_step> as_step(const problem& task) const override;
  bool hosts_steps(const problem& task) const override { return as_step(task).has_value(); }

  bool wraps() const { return wraps_; }
  binary function() const { return function_; }
  bool commutes() const { return function_ != binary::difference && function_ != binary::quotient; }
  /// The same arithmetic, with `second` as the operand of an epilogue.
  epilogue step_with(const operand& second) const;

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

  static planning plan(const problem& task, const target& where);
};

struct elementwise_reference : kernel_defaults {
  static constexpr std::string_view name = "elementwise_reference";

  static planning plan(const problem& task, const target& where);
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

#ifndef TENSLET_COMPILED
#include <tenslet/ops/elementwise/operator.ipp>
#endif
