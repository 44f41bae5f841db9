#pragma once

#include <array>

#include <tenslet/ops/rows/reduce.hpp>

namespace tenslet::detail {

/// In the order of `reduction`.
inline constexpr auto reduction_names = std::to_array<std::string_view>(
    {"sum", "mean", "maximum", "minimum", "product", "sum_of_squares", "l1_norm", "l2_norm", "log_sum_exp"});

TENSLET_INLINE std::string reduce_operator::parameters() const {
  const auto number = static_cast<std::size_t>(mode_);
  return text(number < reduction_names.size() ? reduction_names[number] : "unknown", ", axes ", axes_);
}

TENSLET_INLINE std::optional<integer_range> reduce_operator::integer_results(const problem& task) const {
  const std::optional<integer_range> elements = task.input_range();
  if (!elements) return std::nullopt;
  const auto length = static_cast<double>(element_count(row_extents(task.input().extents)));
  const double largest = elements->magnitude();
  switch (mode_) {
    case reduction::maximum:
    case reduction::minimum:
      return elements;
    case reduction::sum:
      return *elements * integer_range{length, length};
    case reduction::l1_norm:
      return integer_range{0, length * largest};
    case reduction::sum_of_squares:
      return integer_range{0, length * largest * largest};
    case reduction::product:
      return largest == 1 ? elements : range_of(data_type::i64);
    default:
      return std::nullopt;
  }
}

TENSLET_INLINE per_axis<bool> reduce_operator::row_axes(const shape& input) const {
  if (static_cast<std::size_t>(mode_) >= reduction_names.size()) fail("unknown mode");
  return axes_.empty() ? per_axis<bool>::filled(input.size(), true) : marked(axes_, input.size());
}

}  // namespace tenslet::detail
