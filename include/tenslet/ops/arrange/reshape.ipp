#pragma once

#include <algorithm>

#include <tenslet/core/layouts.hpp>
#include <tenslet/kernels/arrange/reshape_reference_arguments.hpp>
#include <tenslet/ops/arrange/reshape.hpp>
#include <tenslet/ops/arrange/strided.hpp>
#include <tenslet/ops/arrange/views.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string reshape_definition::parameters() const { return text(extents_); }

TENSLET_INLINE shape reshape_definition::output_shape(std::span<const shape> inputs) const {
  shape extents = extents_;
  std::size_t inferred = extents.size();
  for (std::size_t position = 0; position < extents.size(); ++position) {
    if (extents[position] >= 0) continue;
    if (extents[position] != -1 || inferred != extents.size())
      fail("of the extents ", extents_, " only one may be -1");
    extents[inferred = position] = 1;
  }
  const std::int64_t count = element_count(inputs[0]);
  if (inferred != extents.size())
    extents[inferred] = count / std::max<std::int64_t>(element_count(extents), 1);
  if (element_count(extents) != count)
    fail("the ", count, " elements of ", inputs[0], " do not fill ", extents_);
  return extents;
}

TENSLET_INLINE planning reshape_view::plan(const problem& task, const target& where) {
  const descriptor &input = task.input(), &output = task.output();
  const auto shaped_like = [](const descriptor& tensor, const descriptor& other) {
    const bool has_blocks = other.layout.is_blocked();
    return reshaped_view(tensor, other.extents,
                         has_blocks ? planar_layout(other.extents.size()) : other.layout);
  };
  detail::plan steps;
  if (const std::optional<descriptor> source = shaped_like(input, output)) {
    append_reorder(steps, where, *source, 0, output, task.fused);
  } else if (const auto result = shaped_like(output, input); result && has_only_scalars(task.fused)) {
    append_reorder(steps, where, input, 0, *result, task.fused);
  } else {
    return decline("needs one side whose strides suit the other's extents");
  }
  return steps;
}

TENSLET_INLINE planning reshape_reference::plan(const problem& task, const target& where) {
  detail::plan steps;
  launch_builder(steps, where)
      .constants(saturating_transfer(task.input().type, task.output().type))
      .fuse(task)
      .items(stored_count(task.output()))
      .finish(kernel::reshape_reference_arguments{.input = input_buffer(),
                                                  .output = output_buffer(),
                                                  .input_view = kernel_view(task.input()),
                                                  .output_view = kernel_view(task.output())});
  return steps;
}

}  // namespace tenslet::detail
