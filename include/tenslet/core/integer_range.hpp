// Bounds on integer results. They decide whether f32 is exact for a step, and which type a graph stores.
#pragma once

#include <cstdint>
#include <optional>

#include <tenslet/core/data_type.hpp>

namespace tenslet::detail {

/// The integers from `lowest` to `highest`. Bounds beyond 2^53 are rounded, so i64 ends at 2^63.
struct integer_range {
  double lowest = 0;
  double highest = 0;

  double magnitude() const;
  bool holds(const integer_range& other) const;
  integer_range joined(const integer_range& other) const;

  integer_range operator-() const;
  integer_range operator+(const integer_range& other) const;
  integer_range operator*(const integer_range& other) const;

  integer_range at_most(const integer_range& other) const;
  integer_range at_least(const integer_range& other) const;
};

/// Nothing for a float type.
std::optional<integer_range> range_of(data_type type);

/// Nothing if either is nothing.
std::optional<integer_range> joined(const std::optional<integer_range>& one,
                                    const std::optional<integer_range>& other);

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/core/integer_range.ipp>
#endif
