// Gather: the elements that a tensor of indices picks along one axis.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// Along which axis `gather` picks.
struct gather_parameters {
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = 1;
};

namespace detail {

class gather_definition : public same_rank_definition {
public:
  explicit gather_definition(const gather_parameters& given) : axis_(given.axis) {}

  std::string_view name() const override { return "gather"; }
  std::string parameters() const override;
  std::size_t input_count() const override { return 2; }
  operator_traits traits() const override { return {.value_inputs = 1}; }

  status check(const problem& task) const override;

  shape output_shape(std::span<const shape> inputs) const override;

  std::optional<integer_range> integer_results(const problem& task) const override {
    return range_of(task.input().type);
  }

  axis along(std::size_t rank) const { return axis_at(position_of_axis(axis_, rank), rank); }

private:
  std::int64_t axis_;
};

/// Line by line. Those that share an index, such as the rows of an embedding, move at a copy's speed.
struct gather_lines : kernel_defaults {
  static constexpr std::string_view name = "gather_lines";

  static constexpr std::string_view refusal(const signature& tags) { return refusal_of_lines(tags); }

  static planning plan(const problem& task, const target& where);
};

struct gather_reference : kernel_defaults {
  static constexpr std::string_view name = "gather_reference";

  static planning plan(const problem& task, const target& where);
};

struct gather_operator : gather_definition {
  using gather_definition::gather_definition;
  using kernels = kernel_list<gather_lines, gather_reference>;
};

}  // namespace detail

/// NumPy's `take_along_axis`. The inputs are the data, and indices of i32 or i64 with the same rank. The
/// output has the indices' extent along the axis; where their other extents differ, one is 1. A negative
/// index counts from the end, and one that is out of range picks a 0. Types change as in `reorder`.
inline auto gather(const gather_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::gather_operator>(detail::gather_operator(parameters), fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/gather/operator.ipp>
#endif
