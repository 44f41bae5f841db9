// Integer helpers for extents and sizes.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace tenslet::detail {

/// Sizes stop here, so that adding a few of them, or turning one into bytes, cannot overflow.
inline constexpr std::int64_t size_limit = std::int64_t{1} << 56;

/// std::min and std::max for the headers that callers see, whose compile time <algorithm> would add to.
template <class Number>
constexpr Number smaller_of(Number one, std::type_identity_t<Number> other) {
  return other < one ? other : one;
}
template <class Number>
constexpr Number larger_of(Number one, std::type_identity_t<Number> other) {
  return other > one ? other : one;
}

constexpr std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t ceil_divide(std::int64_t number, std::int64_t divisor) {
  return number / divisor + (number % divisor > 0 ? 1 : 0);
}

constexpr std::int64_t round_up(std::int64_t number, std::int64_t multiple) {
  return ceil_divide(number, multiple) * multiple;
}

/// The product of two sizes, or `size_limit` if it would reach that.
constexpr std::int64_t capped_product(std::int64_t left, std::int64_t right) {
  return right != 0 && left > (size_limit - 1) / right ? size_limit : left * right;
}

/// The largest power of two that divides `number`, up to `most`, itself a power of two.
constexpr std::int64_t power_of_two_in(std::int64_t number, std::int64_t most) {
  const std::int64_t bits = number | most;
  return bits & -bits;
}

}  // namespace tenslet::detail
