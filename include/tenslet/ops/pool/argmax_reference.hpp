// Plans kernels/pool/argmax_reference.cl.
#pragma once

#include <tenslet/kernels/pool/argmax_reference_arguments.hpp>
#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

/// Adds a launch that finds the argmax alone. Its layout and block tails need not be the output's.
inline void add_argmax_reference(pool_launch& pool) {
  const descriptor &input = pool.task.input(), &argmax = pool.task.outputs[1];
  launch_builder(pool.steps)
      .declare("input", {input.type, input.layout})
      .declare("argmax", {argmax.type, argmax.layout})
      .constants(pool.window_constants())
      .items(stored_count(argmax))
      .finish(kernel::pool_argmax_reference_arguments{.input = input_buffer(),
                                                      .argmax = output_buffer(1),
                                                      .input_view = pool.input_view,
                                                      .argmax_view = kernel_view(argmax),
                                                      .windows = pool.windows_argument()});
}

}  // namespace tenslet::detail
