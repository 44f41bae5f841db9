// Bounds on integer results. They decide whether f32 is exact for a step, and which type a graph stores.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <tenslet/core/data_type.hpp>

namespace tenslet::detail {

/// The integers from `lowest` to `highest`. Bounds beyond 2^53 are rounded, so i64 ends at 2^63.
struct integer_range {
  double lowest = 0;
  double highest = 0;

  double magnitude() const { return std::max(-lowest, highest); }
  bool holds(const integer_range& other) const { return lowest <= other.lowest && other.highest <= highest; }
  integer_range joined(const integer_range& other) const {
    return {std::min(lowest, other.lowest), std::max(highest, other.highest)};
  }

  integer_range operator-() const { return {-highest, -lowest}; }
  integer_range operator+(const integer_range& other) const {
    return {lowest + other.lowest, highest + other.highest};
  }
  integer_range operator*(const integer_range& other) const {
    const auto [least, most] = std::minmax(
        {lowest * other.lowest, lowest * other.highest, highest * other.lowest, highest * other.highest});
    return {least, most};
  }

  integer_range at_most(const integer_range& other) const {
    return {std::min(lowest, other.lowest), std::min(highest, other.highest)};
  }
  integer_range at_least(const integer_range& other) const { return -(-*this).at_most(-other); }
};

/// Nothing for a float type.
inline std::optional<integer_range> range_of(data_type type) {
  if (is_float(type)) return std::nullopt;
  const double count = std::ldexp(1.0, 8 * size_of(type)), lowest = facts_of(type).is_signed ? -count / 2 : 0;
  return integer_range{lowest, lowest + count - 1};
}

/// Nothing if either is nothing.
inline std::optional<integer_range> joined(const std::optional<integer_range>& one,
                                           const std::optional<integer_range>& other) {
  return one && other ? std::optional(one->joined(*other)) : std::nullopt;
}

}  // namespace tenslet::detail
