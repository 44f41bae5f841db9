// Plans kernels/elementwise/reference.cl.
#pragma once

#include <tenslet/kernels/elementwise/reference_arguments.hpp>
#include <tenslet/ops/elementwise/launch.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning elementwise_reference::plan(const problem& task, const target& /*where*/) {
  detail::plan steps;
  start_elementwise(steps, task)
      .items(stored_count(task.output()))
      .finish(kernel::elementwise_reference_arguments{.inputs = elementwise_inputs_of(task),
                                                      .output = output_buffer(),
                                                      .output_view = kernel_view(task.output())});
  return steps;
}

}  // namespace tenslet::detail
