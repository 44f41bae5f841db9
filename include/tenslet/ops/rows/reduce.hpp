// Reductions over any axes.
#pragma once

#include <tenslet/ops/rows/definition.hpp>

namespace tenslet {

/// What `reduce` makes of the elements. All pass NaN on.
enum class reduction {
  sum,
  /// Between integer types and without an epilogue, it is the exact quotient, rounded half to even. Of no
  /// elements it is NaN.
  mean,
  /// Of booleans, these two tell whether any is true and whether all are. Of no elements they give the other
  /// end of the input's range.
  maximum,
  minimum,
  product,
  sum_of_squares,
  /// The sum of abs(v), and the square root of `sum_of_squares`.
  l1_norm,
  l2_norm,
  /// log(sum(exp(v))), which does not overflow on the way.
  log_sum_exp,
};

/// Over which axes `reduce` works.
struct reduce_parameters {
  /// Positions in the extents; negative ones count from the end. By default, all. They get extent 1.
  shape axes{};
};

namespace detail {

class reduce_operator : public rows_definition {
public:
  reduce_operator(reduction mode, const reduce_parameters& given) : mode_(mode), axes_(given.axes) {}

  std::string_view name() const override { return "reduce"; }
  std::string parameters() const override;
  std::optional<integer_range> integer_results(const problem& task) const override;

  row_function function() const override { return static_cast<row_function>(mode_); }
  per_axis<bool> row_axes(const shape& input) const override;

private:
  reduction mode_;
  shape axes_;
};

}  // namespace detail

/// The operation that reduces some axes to extent 1, for a mode that is known only at run time. Integers stay
/// exact, and saturate, in every mode but `l2_norm` and `log_sum_exp`.
inline auto reduce(reduction mode, const reduce_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::reduce_operator>({mode, parameters}, fused);
}

/// The same as in `reduce<reduction::mean>({.axes = {2, 3}})`.
template <reduction Mode>
auto reduce(const reduce_parameters& parameters = {}, const epilogue& fused = {}) {
  return reduce(Mode, parameters, fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/rows/reduce.ipp>
#endif
