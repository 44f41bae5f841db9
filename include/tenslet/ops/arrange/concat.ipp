#pragma once

#include <algorithm>

#include <tenslet/ops/arrange/concat.hpp>
#include <tenslet/ops/arrange/place_box.hpp>
#include <tenslet/ops/arrange/views.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string concat_definition::parameters() const { return text("axis ", axis_); }

TENSLET_INLINE shape concat_definition::output_shape(std::span<const shape> inputs) const {
  shape extents = inputs[0];
  const std::size_t along = position(extents.size());
  for (shape next : inputs.subspan(1)) {
    const shape given = next;
    next[along] = extents[along] = std::min(size_limit, extents[along] + next[along]);
    if (next != extents) fail("the inputs ", inputs[0], " and ", given, " differ in more than axis ", along);
  }
  return extents;
}

TENSLET_INLINE planning concat_views::plan(const problem& task, const target& where) {
  const auto& concat = task.as<concat_definition>();
  if (!has_only_scalars(task.fused)) return decline("needs an epilogue of scalars");
  shape begin = shape::filled(task.output().extents.size(), 0);
  const std::size_t along = concat.position(begin.size());
  detail::plan steps;
  for (std::size_t number = 0; number < task.inputs.size(); ++number) {
    const descriptor& part = task.inputs[number];
    append_reorder(steps, where, part, number, view_of(task.output(), begin, part.extents), task.fused);
    begin[along] += part.extents[along];
  }
  return steps;
}

TENSLET_INLINE planning concat_reference::plan(const problem& task, const target& /*where*/) {
  const auto& concat = task.as<concat_definition>();
  const std::size_t rank = task.output().extents.size(), position = concat.position(rank);
  const std::size_t along = slot(axis_at(position, rank));
  const coordinate stored = addressing(task.output()).stored_extents();
  box_copy box{.counts = stored};
  detail::plan steps;
  for (; box.source < task.inputs.size(); ++box.source) {
    // The last input's box takes in the block tail.
    const bool is_last = box.source + 1 == task.inputs.size();
    box.counts[along] =
        is_last ? stored[along] - box.begin[along] : task.inputs[box.source].extents[position];
    place_box(steps, task, box);
    box.begin[along] += box.counts[along];
  }
  return steps;
}

}  // namespace tenslet::detail
