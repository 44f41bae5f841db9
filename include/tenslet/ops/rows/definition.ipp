#pragma once

#include <utility>

#include <tenslet/ops/rows/definition.hpp>

namespace tenslet::detail {

TENSLET_INLINE shape rows_definition::output_shape(std::span<const shape> inputs) const {
  shape extents = inputs[0];
  const per_axis<bool> in_row = row_axes(extents);
  for (std::size_t position = 0; reduces() && position < extents.size(); ++position) {
    if (in_row[position]) extents[position] = 1;
  }
  return extents;
}

TENSLET_INLINE shape rows_definition::row_extents(const shape& input) const {
  const per_axis<bool> in_row = row_axes(input);
  shape extents;
  for (std::size_t position = 0; position < input.size(); ++position)
    extents.push_back(in_row[position] ? input[position] : 1);
  extents[1] /= feature_groups();
  return extents;
}

TENSLET_INLINE per_axis<bool> rows_definition::marked(const shape& axes, std::size_t rank) {
  auto marks = per_axis<bool>::filled(rank, false);
  for (const std::int64_t given : axes) {
    const std::size_t position = position_of_axis(given, rank);
    if (std::exchange(marks[position], true)) fail("the axes ", axes, " name axis ", position, " twice");
  }
  return marks;
}

}  // namespace tenslet::detail
