// The functions of two elements, by their formulas.
#pragma once

#include <tenslet/ops/elementwise/operator.hpp>

#include "reference/host_tensor.hpp"

namespace reference {

/// With `integers`, both are whole and so is the result.
inline number combined(tenslet::binary function, number a, number b, bool integers) {
  using enum tenslet::binary;
  const auto bits = [](number value) { return static_cast<std::int64_t>(value); };
  const auto whole = [&](number value) { return !integers ? value : b == 0 ? 0 : std::trunc(value); };
  const auto shift = [&] { return b < 0 || b > 64 ? 64 : static_cast<int>(b); };
  const number left = std::fmod(a, b);
  switch (function) {
    case sum:
      return a + b;
    case difference:
      return a - b;
    case product:
      return a * b;
    case quotient:
      return whole(integers ? (a - left) / b : a / b);
    case minimum:
      return std::isnan(a) || a < b ? a : b;
    case maximum:
      return std::isnan(a) || a > b ? a : b;
    case power:
      return integers && b < 0 && std::abs(a) != 1 ? 0 : std::pow(a, b);
    case remainder:
      return whole(left);
    case modulo:
      return whole(left != 0 && (left < 0) != (b < 0) ? left + b : left);
    case equal:
      return a == b;
    case not_equal:
      return a != b;
    case less:
      return a < b;
    case less_equal:
      return a <= b;
    case greater:
      return a > b;
    case greater_equal:
      return a >= b;
    case logical_and:
      return a != 0 && b != 0;
    case logical_or:
      return a != 0 || b != 0;
    case logical_xor:
      return (a != 0) != (b != 0);
    case bit_and:
      return bits(a) & bits(b);
    case bit_or:
      return bits(a) | bits(b);
    case bit_xor:
      return bits(a) ^ bits(b);
    case shift_left:
      return std::ldexp(a, shift());
    case shift_right:
      break;
  }
  return std::floor(std::ldexp(a, -shift()));
}

}  // namespace reference
