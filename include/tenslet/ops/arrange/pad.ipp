#pragma once

#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/arrange/pad.hpp>
#include <tenslet/ops/arrange/place_box.hpp>
#include <tenslet/ops/arrange/views.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string pad_definition::parameters() const {
  return text("begin ", given_.begin, ", end ", given_.end, ", value ", given_.value);
}

TENSLET_INLINE shape pad_definition::output_shape(std::span<const shape> inputs) const {
  shape extents = inputs[0];
  require_entries("begin", given_.begin, extents);
  require_entries("end", given_.end, extents);
  for (std::size_t position = 0; position < extents.size(); ++position) {
    extents[position] += given_.begin.value_or(position, 0) + given_.end.value_or(position, 0);
    if (extents[position] < 0) fail(parameters(), " crops more than the input ", inputs[0], " has");
  }
  return extents;
}

TENSLET_INLINE planning pad_view::plan(const problem& task, const target& where) {
  const auto& pad = task.as<pad_definition>();
  const descriptor &input = task.input(), &output = task.output();
  const pad_parameters& given = pad.given();
  if (!task.fused.empty() || (input.type != output.type && given.value != 0))
    return decline("would have to convert the value");
  shape begin;
  for (std::size_t position = 0; position < input.extents.size(); ++position) {
    begin.push_back(given.begin.value_or(position, 0));
    if (begin[position] < 0 || given.end.value_or(position, 0) < 0) return decline("cannot crop");
  }
  detail::plan steps;
  fill_border(steps, where.device, output, begin, input.extents, given.value);
  append_reorder(steps, where, input, 0, view_of(output, begin, input.extents), {});
  return steps;
}

TENSLET_INLINE planning pad_reference::plan(const problem& task, const target& /*where*/) {
  const auto& pad = task.as<pad_definition>();
  box_copy box{.counts = addressing(task.output()).stored_extents(),
               .origin = on_all_axes(pad.given().begin, 0),
               .fill = pad.given().value};
  for (std::int64_t& position : box.origin) position = -position;
  detail::plan steps;
  place_box(steps, task, box);
  return steps;
}

}  // namespace tenslet::detail
