// Arithmetic with NumPy's broadcasting and ONNX's rules: integers wrap, and their quotients are truncated.
// Constants are combined on the host, and everything else in the graph.
#pragma once

#include <tenslet/core/steps.hpp>
#include <tenslet/onnx/movement.hpp>
#include <tenslet/ops/elementwise/operator.hpp>
#include <tenslet/ops/rows/reduce.hpp>

namespace tenslet::onnx_import {

/// As ONNX's Cast. A cast to a 16-bit float rounds, however the result would otherwise be stored.
value cast(value input, element type);
/// From floats to integers: rounds half to even, and saturates.
value saturate(value input, element type);

/// The steps have only scalar operands, and the result has the input's type.
value apply(const epilogue& steps, value input, storage kept = storage::like_inputs);
/// The same, for steps whose results lie between -1 and 1.
value gate(const epilogue& steps, value input);

/// A function of one float, in the form that each side runs.
struct float_function {
  epilogue (*step)();
  double (*on_host)(double);
  storage kept;
};
value apply(const float_function& function, value input);
value square_root(value input);
value round_to_even(value input);
value round_down(value input);

/// The result is boolean if the function compares, and otherwise of the left side's type.
value combine(binary function, value left, value right);
inline value combine(binary function, value left, double right) {
  return combine(function, left, literal(left, right));
}

template <class Right>
value operator+(value left, Right right) {
  return combine(binary::sum, left, right);
}
template <class Right>
value operator-(value left, Right right) {
  return combine(binary::difference, left, right);
}
template <class Right>
value operator*(value left, Right right) {
  return combine(binary::product, left, right);
}
template <class Right>
value operator/(value left, Right right) {
  return combine(binary::quotient, left, right);
}

/// -input.
value negated(value input);
value absolute(value input);

/// The result has the type of `chosen`.
value where(value condition, value chosen, value otherwise);

/// The axes are positions, in rising order. They get extent 1. Here integers saturate, as ONNX Runtime's do.
value reduce(reduction mode, value input, const dimensions& axes);
/// The shape without those axes.
dimensions without_axes(const dimensions& extents, const dimensions& axes);

}  // namespace tenslet::onnx_import
