// Plans kernels/copy/reference.cl.
#pragma once

#include <tenslet/kernels/copy/reference_arguments.hpp>
#include <tenslet/ops/copy/kernels.hpp>
#include <tenslet/ops/copy/transfer.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning copy_reference::plan(const problem& task, const target& where) {
  const auto& copy = task.as<copy_definition>();
  const std::array axes = copy.output_axes(task.input().extents.size());
  coordinate output_axis{};
  for (std::size_t each = 0; each < axes.size(); ++each)
    output_axis[each] = static_cast<std::int64_t>(axes[each]);
  detail::plan steps;
  launch_builder(steps, where)
      .constants(transfer_of(task))
      .fuse(task)
      .items(stored_count(task.output()))
      .finish(kernel::copy_reference_arguments{.input = input_buffer(),
                                               .output = output_buffer(),
                                               .input_view = kernel_view(task.input()),
                                               .output_view = kernel_view(task.output()),
                                               .output_axis = output_axis,
                                               .shift = copy.shift()});
  return steps;
}

}  // namespace tenslet::detail
