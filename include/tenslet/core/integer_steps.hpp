// Which steps of an epilogue turn integers into integers, and how large those can get.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <tenslet/core/epilogue.hpp>

namespace tenslet::detail {

/// True if the step only chooses between its value and its operands.
inline bool is_selection(const step& each) {
  return each.name == "min" || each.name == "max" || each.name == "clamp";
}

/// The step's results for integers in `value`; nothing if they may be fractions. The steps named here are
/// those of kernels/common/integer_steps.cl.
inline std::optional<integer_range> range_after(const step& each, const integer_range& value) {
  std::vector<integer_range> given;
  for (const operand& next : each.operands) {
    const std::optional<integer_range> range = next.range();
    if (!range || (!is_selection(each) && std::isinf(range->magnitude()))) return std::nullopt;
    given.push_back(*range);
  }
  const std::string_view name = each.name;
  const integer_range zero{0, 0};
  if (name == "add") return value + given[0];
  if (name == "subtract") return value + -given[0];
  if (name == "subtract_from") return given[0] + -value;
  if (name == "multiply") return value * given[0];
  if (name == "affine") return value * given[0] + given[1];
  if (name == "dequantize") return (value + -given[1]) * given[0];
  if (name == "min") return value.at_most(given[0]);
  if (name == "max") return value.at_least(given[0]);
  if (name == "clamp") return value.at_least(given[0]).at_most(given[1]);
  if (name == "relu") return value.at_least(zero);
  if (name == "leaky_relu") return value.at_least(zero).joined(value.at_most(zero) * given[0]);
  if (name == "negative") return -value;
  if (name == "abs") return integer_range{0, value.magnitude()};
  if (name == "square") return integer_range{0, value.magnitude() * value.magnitude()};
  if (name == "sign") return value.at_least({-1, -1}).at_most({1, 1});
  if (name == "logical_not") return integer_range{0, 1};
  if (name == "floor" || name == "ceil" || name.starts_with("round_")) return value;
  return std::nullopt;
}

/// The leading steps of an epilogue that give integers.
struct integer_steps {
  std::size_t count = 0;
  /// Of their results, or of the operator's own if there are none. Nothing if those are not integers.
  std::optional<integer_range> results{};
  /// No value or operand on the way passes this size.
  double largest = 0;

  integer_steps(const std::optional<integer_range>& start, const epilogue& chain) : results(start) {
    if (!start) return;
    largest = start->magnitude();
    for (const step& each : chain.steps()) {
      const std::optional<integer_range> next = range_after(each, *results);
      if (!next || std::isinf(next->magnitude())) return;
      ++count;
      results = next;
      largest = std::max(largest, next->magnitude());
      if (is_selection(each)) continue;
      for (const operand& value : each.operands) largest = std::max(largest, value.range()->magnitude());
    }
  }

  /// True if f32 is exact for all of them, even for the product inside `affine`.
  bool fit_f32() const { return largest <= 0x1p23; }
  /// How many of them a kernel takes in 64 bits.
  std::size_t in_64_bits() const { return fit_f32() ? 0 : count; }
};

}  // namespace tenslet::detail
