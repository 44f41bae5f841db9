// Softmax and its logarithm.
#pragma once

#include <tenslet/ops/rows/definition.hpp>

namespace tenslet {

/// Along which axis `softmax` and `log_softmax` work.
struct softmax_parameters {
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = 1;
};

namespace detail {

class softmax_operator : public rows_definition {
public:
  softmax_operator(row_function function, const softmax_parameters& given)
      : function_(function), axis_(given.axis) {}

  std::string_view name() const override {
    return function_ == row_function::softmax ? "softmax" : "log_softmax";
  }
  std::string parameters() const override { return text("axis ", axis_); }

  row_function function() const override { return function_; }
  per_axis<bool> row_axes(const shape& input) const override { return marked({axis_}, input.size()); }

private:
  row_function function_;
  std::int64_t axis_;
};

}  // namespace detail

/// exp(v) over the sum of exp(v) along one axis. -infinity gives 0. A line that holds NaN or +infinity, or
/// nothing but -infinity, gives NaN throughout, as in PyTorch.
inline auto softmax(const softmax_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::softmax_operator>({detail::row_function::softmax, parameters}, fused);
}

/// The logarithm of `softmax`. It stays finite where a share is too small for f32.
inline auto log_softmax(const softmax_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::softmax_operator>({detail::row_function::log_softmax, parameters}, fused);
}

}  // namespace tenslet
