// The element-wise functions on the host, for constants. They give what the kernels give.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <tenslet/onnx/array.hpp>
#include <tenslet/ops/elementwise/operator.hpp>

namespace tenslet::onnx_import {

/// Only those functions have a type of their own, whatever their inputs are.
inline bool gives_truth(binary function) {
  return detail::elementwise_definition(function).result_type({}) == data_type::boolean;
}

template <class Number>
bool truth_of(binary function, Number a, Number b) {
  using enum binary;
  if (function == equal || function == not_equal) return (a == b) == (function == equal);
  if (function == less || function == greater) return function == less ? a < b : a > b;
  if (function == less_equal || function == greater_equal) return function == less_equal ? a <= b : a >= b;
  const int count = (a != 0 ? 1 : 0) + (b != 0 ? 1 : 0);
  return function == logical_or ? count > 0 : count == (function == logical_and ? 2 : 1);
}

/// From the remainder with the dividend's sign to the one with the divisor's.
template <class Number>
Number with_sign_of(Number divisor, Number rest) {
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

inline double result_of(binary function, double a, double b) {
  using enum binary;
  if (function == sum || function == difference) return function == sum ? a + b : a - b;
  if (function == product || function == quotient) return function == product ? a * b : a / b;
  if (function == minimum || function == maximum)
    return std::isnan(a) || (function == minimum ? a < b : a > b) ? a : b;
  if (function == power) return std::pow(a, b);
  if (function != remainder && function != modulo) fail("it takes integers, not floats");
  const double rest = std::fmod(a, b);
  if (function == remainder) return rest;
  return rest == 0 ? std::copysign(0.0, b) : with_sign_of(b, rest);
}

/// Unsigned arithmetic wraps.
inline std::uint64_t wrapped_power(std::uint64_t base, std::int64_t exponent) {
  if (exponent < 0) return base == 1 || base == UINT64_MAX ? (exponent % 2 == 0 ? 1 : base) : 0;
  std::uint64_t result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) result *= exponent % 2 != 0 ? base : 1;
  return result;
}

inline std::int64_t result_of(binary function, std::int64_t a, std::int64_t b) {
  const auto left = static_cast<std::uint64_t>(a), right = static_cast<std::uint64_t>(b);
  const auto wrapped = [](std::uint64_t bits) { return static_cast<std::int64_t>(bits); };
  const std::int64_t rest = b == 0 || b == -1 ? 0 : a % b;
  switch (function) {
    case binary::sum:
      return wrapped(left + right);
    case binary::difference:
      return wrapped(left - right);
    case binary::product:
      return wrapped(left * right);
    case binary::quotient:
      return b == 0 || b == -1 ? wrapped(left * right) : a / b;
    case binary::minimum:
      return std::min(a, b);
    case binary::maximum:
      return std::max(a, b);
    case binary::power:
      return wrapped(wrapped_power(left, b));
    case binary::remainder:
      return rest;
    case binary::modulo:
      return with_sign_of(b, rest);
    case binary::bit_and:
      return wrapped(left & right);
    case binary::bit_or:
      return wrapped(left | right);
    case binary::bit_xor:
      return wrapped(left ^ right);
    case binary::shift_left:
      return right < 64 ? wrapped(left << right) : 0;
    default:
      return a >> std::min<std::uint64_t>(right, 63);
  }
}

/// Both sides have one shape.
inline array combined(binary function, const array& left, const array& right, element type) {
  const bool is_truth = gives_truth(function);
  const auto pairwise = [&](auto first, const auto& second) {
    for (std::size_t index = 0; index < first.size(); ++index) {
      first[index] = is_truth ? truth_of(function, first[index], second[index])
                              : result_of(function, first[index], second[index]);
    }
    return first;
  };
  if (is_floating(left.type()) || is_floating(right.type()))
    return array::of_reals(type, left.extents(), pairwise(left.reals(), right.reals()));
  return array::of_integers(type, left.extents(), pairwise(left.integers(), right.integers()));
}

}  // namespace tenslet::onnx_import
