// Plans kernels/elementwise/runs.cl.
#pragma once

#include <tenslet/kernels/elementwise/runs_arguments.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/arrange/stretches.hpp>
#include <tenslet/ops/elementwise/launch.hpp>

namespace tenslet::detail {

struct elementwise_runs_constants {
  TENSLET_CONSTANTS(left_spacing, right_spacing, condition_spacing, output_spacing);
};

TENSLET_INLINE planning elementwise_runs::plan(const problem& task, const target& where) {
  for (const descriptor& input : task.inputs) {
    if (input.layout.has(axis::plane)) return decline("needs y and x to be axes of their own");
  }
  const output_stretches stretches(
      task, where.device, merged_extents(task, task.output().layout, on_all_axes(task.output().extents, 1)));
  // As in the kernel.
  enum : std::int64_t { repeated, strided, adjacent, aligned };
  const auto spacing_of = [&](const descriptor& tensor) -> std::int64_t {
    const axis_addressing line = addressing(tensor)[stretches.along];
    if (line.extent == 1) return repeated;
    if (step_of(line) != 1) return strided;
    return runs_are_aligned(tensor, stretches.extent, stretches.along, stretches.width) ? aligned : adjacent;
  };
  const std::size_t left = task.inputs.size() - 2;

  detail::plan steps;
  zero_block_tails(steps, where.device, task.output());
  launch_builder launch = start_elementwise(steps, task);
  const kernel::walk order = stretches.cover(launch, task, where, stretches.extent);
  launch
      .constants(elementwise_runs_constants{.left_spacing = spacing_of(task.inputs[left]),
                                            .right_spacing = spacing_of(task.inputs.back()),
                                            .condition_spacing = spacing_of(task.input()),
                                            .output_spacing = spacing_of(task.output())})
      .finish(kernel::elementwise_runs_arguments{.inputs = elementwise_inputs_of(task),
                                                 .output = output_buffer(),
                                                 .output_strides = strides_of(task.output()),
                                                 .extent = stretches.extent,
                                                 .order = order,
                                                 .length = stretches.length});
  return steps;
}

}  // namespace tenslet::detail
