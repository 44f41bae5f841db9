#pragma once

#include <array>

#include <tenslet/kernels/arrange/pad_lines_arguments.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/arrange/lines.hpp>
#include <tenslet/ops/arrange/pad.hpp>
#include <tenslet/ops/arrange/place_box.hpp>
#include <tenslet/ops/arrange/views.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string pad_definition::parameters() const {
  constexpr std::array<std::string_view, 4> names{"constant", "reflect", "edge", "wrap"};
  const auto mode = static_cast<std::size_t>(given_.mode);
  return text("begin ", given_.begin, ", end ", given_.end, ", ",
              given_.mode == pad_mode::constant ? text("value ", given_.value)
                                                : text(mode < names.size() ? names[mode] : "unknown"));
}

TENSLET_INLINE shape pad_definition::output_shape(std::span<const shape> inputs) const {
  if (given_.mode < pad_mode::constant || given_.mode > pad_mode::wrap) fail("unknown mode");
  const bool repeats = given_.mode != pad_mode::constant;
  if (repeats && given_.value != 0) fail("only the mode constant takes a value");
  shape extents = inputs[0];
  require_entries("begin", given_.begin, extents);
  require_entries("end", given_.end, extents);
  for (std::size_t position = 0; position < extents.size(); ++position) {
    extents[position] += given_.begin.value_or(position, 0) + given_.end.value_or(position, 0);
    if (extents[position] < 0) fail(parameters(), " crops more than the input ", inputs[0], " has");
  }
  if (repeats && element_count(inputs[0]) == 0 && element_count(extents) != 0)
    fail("the input ", inputs[0], " has no elements to repeat");
  return extents;
}

TENSLET_INLINE planning pad_view::plan(const problem& task, const target& where) {
  const auto& pad = task.as<pad_definition>();
  const descriptor &input = task.input(), &output = task.output();
  const pad_parameters& given = pad.given();
  if (given.mode != pad_mode::constant) return decline("takes only the mode constant");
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

TENSLET_INLINE planning pad_lines::plan(const problem& task, const target& where) {
  const pad_parameters& given = task.as<pad_definition>().given();
  if (given.mode == pad_mode::constant) return decline("does not take the mode constant");
  const coordinate begin = on_all_axes(given.begin, 0);
  const line_stretches stretches(task, where.device, begin[slot(task.tags().output.innermost())]);
  detail::plan steps;
  stretches.cover(launch_builder(steps, where))
      .constants(edge_constants{.edge = static_cast<int>(given.mode)})
      .constants(saturating_transfer(task.input().type, task.output().type))
      .fuse(task)
      .finish(kernel::pad_lines_arguments{.input = input_buffer(),
                                          .output = output_buffer(),
                                          .input_view = kernel_view(task.input()),
                                          .output_view = kernel_view(task.output()),
                                          .begin = begin,
                                          .order = stretches.order()});
  return steps;
}

TENSLET_INLINE planning pad_reference::plan(const problem& task, const target& /*where*/) {
  const auto& pad = task.as<pad_definition>();
  box_copy box{.counts = addressing(task.output()).stored_extents(),
               .origin = on_all_axes(pad.given().begin, 0),
               .fill = pad.given().value,
               .edges = {.edge = static_cast<int>(pad.given().mode)}};
  for (std::int64_t& position : box.origin) position = -position;
  detail::plan steps;
  place_box(steps, task, box);
  return steps;
}

}  // namespace tenslet::detail
