#pragma once

#include <tenslet/ops/rows/argmax.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string argmax_operator::parameters() const {
  return text("axis ", given_.axis, given_.last_index ? ", last index" : "");
}

TENSLET_INLINE std::optional<integer_range> argmax_operator::integer_results(const problem& task) const {
  return integer_range{0, static_cast<double>(element_count(row_extents(task.input().extents)) - 1)};
}

TENSLET_INLINE per_axis<bool> argmax_operator::row_axes(const shape& input) const {
  if (input[position_of_axis(given_.axis, input.size())] == 0)
    fail("axis ", given_.axis, " of ", input, " is empty");
  return marked({given_.axis}, input.size());
}

}  // namespace tenslet::detail
