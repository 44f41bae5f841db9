#pragma once

#include <algorithm>
#include <cmath>

#include <tenslet/core/integer_range.hpp>

namespace tenslet::detail {

TENSLET_INLINE double integer_range::magnitude() const { return std::max(-lowest, highest); }

TENSLET_INLINE bool integer_range::holds(const integer_range& other) const {
  return lowest <= other.lowest && other.highest <= highest;
}

TENSLET_INLINE integer_range integer_range::joined(const integer_range& other) const {
  return {std::min(lowest, other.lowest), std::max(highest, other.highest)};
}

TENSLET_INLINE integer_range integer_range::operator-() const { return {-highest, -lowest}; }

TENSLET_INLINE integer_range integer_range::operator+(const integer_range& other) const {
  return {lowest + other.lowest, highest + other.highest};
}

TENSLET_INLINE integer_range integer_range::operator*(const integer_range& other) const {
  const auto [least, most] = std::minmax(
      {lowest * other.lowest, lowest * other.highest, highest * other.lowest, highest * other.highest});
  return {least, most};
}

TENSLET_INLINE integer_range integer_range::at_most(const integer_range& other) const {
  return {std::min(lowest, other.lowest), std::min(highest, other.highest)};
}

TENSLET_INLINE integer_range integer_range::at_least(const integer_range& other) const {
  return -(-*this).at_most(-other);
}

TENSLET_INLINE std::optional<integer_range> range_of(data_type type) {
  if (is_float(type)) return std::nullopt;
  if (type == data_type::boolean) return integer_range{0, 1};
  const double count = std::ldexp(1.0, 8 * size_of(type)), lowest = facts_of(type).is_signed ? -count / 2 : 0;
  return integer_range{lowest, lowest + count - 1};
}

TENSLET_INLINE std::optional<integer_range> joined(const std::optional<integer_range>& one,
                                                   const std::optional<integer_range>& other) {
  return one && other ? std::optional(one->joined(*other)) : std::nullopt;
}

}  // namespace tenslet::detail
