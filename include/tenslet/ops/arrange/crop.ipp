#pragma once

#include <tenslet/ops/arrange/crop.hpp>
#include <tenslet/ops/arrange/place_box.hpp>
#include <tenslet/ops/arrange/views.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string crop_definition::parameters() const {
  return text("begin ", given_.begin, ", extents ", given_.extents, ", step ", given_.step);
}

TENSLET_INLINE shape crop_definition::output_shape(std::span<const shape> inputs) const {
  const shape& input = inputs[0];
  require_entries("begin", given_.begin, input);
  require_entries("extents", given_.extents, input);
  require_entries("step", given_.step, input);
  shape extents;
  for (std::size_t position = 0; position < input.size(); ++position) {
    const std::int64_t first = given_.begin.value_or(position, 0), step = given_.step.value_or(position, 1);
    if (step == 0) fail("the step ", given_.step, " has a zero");
    const std::int64_t room = first >= input[position] ? 0
                              : step > 0               ? ceil_divide(input[position] - first, step)
                                                       : first / -step + 1;
    extents.push_back(given_.extents.value_or(position, room));
    if (first < 0 || first > input[position] || extents[position] < 0 || extents[position] > room) {
      fail(parameters(), " reaches outside the input ", input);
    }
  }
  return extents;
}

TENSLET_INLINE planning crop_view::plan(const problem& task, const target& where) {
  const auto& crop = task.as<crop_definition>();
  if (!crop.is_box()) return decline("needs steps of 1");
  detail::plan steps;
  const descriptor box = view_of(task.input(), crop.begin(task.input().extents), task.output().extents);
  append_reorder(steps, where, box, 0, task.output(), task.fused);
  return steps;
}

TENSLET_INLINE planning crop_reference::plan(const problem& task, const target& /*where*/) {
  const auto& crop = task.as<crop_definition>();
  detail::plan steps;
  place_box(steps, task,
            {.counts = addressing(task.output()).stored_extents(),
             .origin = on_all_axes(crop.begin(task.input().extents), 0),
             .step = on_all_axes(crop.step(), 1)});
  return steps;
}

}  // namespace tenslet::detail
