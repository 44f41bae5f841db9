// Plans kernels/convolution/gpu/join.cl, the second launch of a convolution whose sums are split.
#pragma once

#include <tenslet/kernels/convolution/gpu/join_arguments.hpp>
#include <tenslet/ops/convolution/task.hpp>

namespace tenslet::detail {

/// `buffer` holds a tensor of `partial`, with `parts` batch items for each of the output's.
inline void add_convolution_join(plan& steps, const convolution_task& task, const device_info& device,
                                 buffer_id buffer, const descriptor& partial, std::int64_t parts) {
  constexpr std::int64_t run = 4;
  const std::int64_t features = task.geometry.features(), runs = ceil_divide(features, run);
  launch_builder builder(steps);
  task.fuse(builder, steps);
  builder.declare("input", {partial.type, partial.layout})
      .declare("output", {task.output.type, task.output.layout})
      .constants(task.sum_constants())
      .constants(task.run_constants(device, run, run, features))
      .items(task.geometry.output_pixels() * runs)
      .finish(kernel::convolution_join_arguments{.input = buffer,
                                                 .output = output_buffer(),
                                                 .input_view = kernel_view(partial),
                                                 .output_view = kernel_view(task.output),
                                                 .grid = task.grid_argument(),
                                                 .runs = runs,
                                                 .parts = parts});
}

}  // namespace tenslet::detail
