// Softmax, for the end of a classifier.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// Along which axis `softmax` works.
struct softmax_parameters {
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = 1;
};

namespace detail {

class softmax_definition : public same_rank_definition {
public:
  explicit softmax_definition(const softmax_parameters& given) : axis_(given.axis) {}

  std::string_view name() const override { return "softmax"; }
  std::string parameters() const override;

  shape output_shape(std::span<const shape> inputs) const override;

  axis along(std::size_t rank) const { return axis_at(position_of_axis(axis_, rank), rank); }

private:
  std::int64_t axis_;
};

struct softmax_reference : kernel_defaults {
  static constexpr std::string_view name = "softmax_reference";

  static planning plan(const problem& task, const target& where);
};

struct softmax_operator : softmax_definition {
  using softmax_definition::softmax_definition;
  using kernels = kernel_list<softmax_reference>;
};

}  // namespace detail

/// exp(v) over the sum of exp(v) along one axis. -infinity gives 0. A line that holds NaN or +infinity, or
/// nothing but -infinity, gives NaN throughout, as in PyTorch.
inline auto softmax(const softmax_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::softmax_operator>(detail::softmax_operator(parameters), fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/softmax/operator.ipp>
#endif
