#pragma once

#include <tenslet/kernels/gather/lines_arguments.hpp>
#include <tenslet/kernels/gather/reference_arguments.hpp>
#include <tenslet/ops/arrange/lines.hpp>
#include <tenslet/ops/gather/operator.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string gather_definition::parameters() const { return text("axis ", axis_); }

TENSLET_INLINE status gather_definition::check(const problem& task) const {
  const data_type type = task.inputs[1].type;
  if (type != data_type::i32 && type != data_type::i64)
    return refuse("the indices must be i32 or i64, not ", name_of(type));
  return same_rank_definition::check(task);
}

TENSLET_INLINE shape gather_definition::output_shape(std::span<const shape> inputs) const {
  require_input_count(inputs, 2);
  const shape &data = inputs[0], &indices = inputs[1];
  if (data.size() != indices.size()) fail("the data ", data, " and the indices ", indices, " differ in rank");
  const std::size_t picked = position_of_axis(axis_, data.size());
  shape extents = indices;
  for (std::size_t position = 0; position < data.size(); ++position) {
    if (position == picked || data[position] == 1) continue;
    if (indices[position] != 1 && indices[position] != data[position])
      fail("the data ", data, " and the indices ", indices, " do not broadcast along axis ", position);
    extents[position] = data[position];
  }
  return extents;
}

/// See kernels/gather/source.cl.
struct gather_constants {
  TENSLET_CONSTANTS(axis);
};

inline launch_builder gather_launch(plan& steps, const problem& task, const target& where) {
  const descriptor& indices = task.inputs[1];
  const axis along = task.as<gather_definition>().along(indices.extents.size());
  launch_builder builder(steps, where);
  builder.declare("indices", {indices.type, indices.layout})
      .constants(gather_constants{.axis = static_cast<int>(along)})
      .constants(saturating_transfer(task.input().type, task.output().type))
      .fuse(task);
  return builder;
}

inline kernel::gather_tensors gather_argument(const problem& task) {
  return {.input = input_buffer(0),
          .indices = input_buffer(1),
          .output = output_buffer(),
          .input_view = kernel_view(task.input()),
          .indices_view = kernel_view(task.inputs[1]),
          .output_view = kernel_view(task.output())};
}

struct gather_lines_constants {
  TENSLET_CONSTANTS(one_index);
};

TENSLET_INLINE planning gather_lines::plan(const problem& task, const target& where) {
  const axis inner = task.tags().output.innermost();
  const bool has_one_index = inner != task.as<gather_definition>().along(task.output().extents.size()) &&
                             on_all_axes(task.inputs[1].extents, 1)[slot(inner)] == 1;
  const line_stretches stretches(task, where.device, 0);
  detail::plan steps;
  stretches.cover(gather_launch(steps, task, where))
      .constants(gather_lines_constants{.one_index = has_one_index})
      .finish(kernel::gather_lines_arguments{.tensors = gather_argument(task), .order = stretches.order()});
  return steps;
}

TENSLET_INLINE planning gather_reference::plan(const problem& task, const target& where) {
  detail::plan steps;
  gather_launch(steps, task, where)
      .items(stored_count(task.output()))
      .finish(kernel::gather_reference_arguments{.tensors = gather_argument(task)});
  return steps;
}

}  // namespace tenslet::detail
