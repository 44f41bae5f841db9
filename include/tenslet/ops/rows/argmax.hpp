// The position of the greatest or the least element along one axis.
#pragma once

#include <tenslet/ops/rows/definition.hpp>

namespace tenslet {

/// Where `argmax` and `argmin` search.
struct argmax_parameters {
  /// A position in the extents; negative ones count from the end. It gets extent 1.
  std::int64_t axis = 1;
  /// Among equal elements, takes the last instead of the first.
  bool last_index = false;
};

namespace detail {

class argmax_operator : public rows_definition {
public:
  argmax_operator(row_function function, const argmax_parameters& given)
      : function_(function), given_(given) {}

  std::string_view name() const override { return function_ == row_function::argmax ? "argmax" : "argmin"; }
  std::string parameters() const override;
  std::optional<integer_range> integer_results(const problem& task) const override;
  std::optional<data_type> result_type(const problem& /*task*/) const override { return data_type::i64; }

  row_function function() const override { return function_; }
  per_axis<bool> row_axes(const shape& input) const override;
  bool takes_last_tie() const override { return given_.last_index; }

private:
  row_function function_;
  argmax_parameters given_;
};

}  // namespace detail

/// The position of the greatest element along one axis, or of a NaN if there is one, as in PyTorch. It is
/// stored like any integer, so the output's type should hold it. A graph chooses i64.
inline auto argmax(const argmax_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::argmax_operator>({detail::row_function::argmax, parameters}, fused);
}

/// The same for the least element.
inline auto argmin(const argmax_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::argmax_operator>({detail::row_function::argmin, parameters}, fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/rows/argmax.ipp>
#endif
