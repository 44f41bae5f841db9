// Plans kernels/copy/gpu/runs.cl.
#pragma once

#include <tenslet/kernels/copy/gpu/runs_arguments.hpp>
#include <tenslet/ops/copy/gpu/items.hpp>
#include <tenslet/ops/copy/gpu/strands.hpp>
#include <tenslet/ops/copy/kernels.hpp>

namespace tenslet::detail {

struct copy_runs_constants {
  TENSLET_CONSTANTS(run_axis, width, input_alignment);
};

TENSLET_INLINE planning copy_runs::plan(const problem& task, const target& where) {
  const merged_copy copy(task);
  const axis along = copy.output.innermost();
  const int widest = widest_access({copy.output.tensor.type, copy.output.tensor.layout});
  // If the input has only one narrow block, the output's wider ones are mostly tail, and its runs can be
  // wider too.
  const bool is_one_block =
      copy.input[along].pad_begin + copy.extent[slot(along)] <= copy.input[along].block &&
      copy.output[along].block > 1 && widest > copy.input[along].block &&
      (where.forced || copy.deserves_own_program());
  const int width = is_one_block ? widest : where.tiling.vector_width;

  const coordinate share = line_along(along, width);
  if (copy.input.step(along) != 1 || copy.output.step(along) != 1)
    return decline("the innermost axes differ");
  if (!(is_one_block || is_even(copy.input[along], width)) || !is_even(copy.output[along], width) ||
      !is_aligned(copy.output.axes, copy.output.origin, copy.stored, share, width)) {
    return decline("the output's runs are not aligned to ", width, " elements");
  }
  if (!where.forced && !copy.has_nominal_axes() && !copy.deserves_own_program())
    return decline("would need a program of its own, for a small tensor");
  if (!where.forced && copy.stored[slot(along)] * copy.input.bytes() < 32 &&
      copy.input.levels[1] != copy.output.levels[1]) {
    return decline("the input's runs are short and far apart");
  }
  if (!where.forced && width * (copy.input.bytes() + copy.output.bytes()) <= 16 && suits_stretches(copy))
    return decline("the runs are narrow");
  const bool aligned =
      !is_one_block && is_aligned(copy.input.axes, copy.input.origin, copy.extent, share, width);

  walk order(copy.stored, share);
  order.through(copy.output.tensor.layout);
  detail::plan steps;
  launch_builder launch = copy.start(steps, where, order);
  launch.constants(copy_runs_constants{
      .run_axis = static_cast<int>(along), .width = width, .input_alignment = aligned ? width : 1});
  const kernel::input_stream stream = start_items(launch, copy, task, where, order,
                                                  where.profile().large_group * (where.variant == 0 ? 1 : 2),
                                                  copy.input.bytes() < copy.output.bytes());
  launch.fuse(task).finish(kernel::copy_runs_arguments{.input = input_buffer(),
                                                       .output = output_buffer(),
                                                       .copy = copy.argument(),
                                                       .order = order.argument(),
                                                       .stream = stream});
  return steps;
}

}  // namespace tenslet::detail
