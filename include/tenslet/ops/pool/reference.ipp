// Plans kernels/pool/reference.cl.
#pragma once

#include <tenslet/kernels/pool/reference_arguments.hpp>
#include <tenslet/ops/pool/argmax_reference.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning pool_reference::plan(const problem& task, const target& where) {
  pool_launch pool(task, where);
  pool.start()
      .items(stored_count(task.output()))
      .finish(kernel::pool_reference_arguments{.input = input_buffer(),
                                               .output = output_buffer(),
                                               .input_view = pool.input_view,
                                               .output_view = pool.output_view,
                                               .windows = pool.windows_argument()});
  if (pool.definition.has_argmax()) add_argmax_reference(pool);
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
