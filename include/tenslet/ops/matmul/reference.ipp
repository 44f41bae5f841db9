// Plans kernels/matmul/reference.cl.
#pragma once

#include <tenslet/kernels/matmul/reference_arguments.hpp>
#include <tenslet/ops/matmul/task.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning matmul_reference::plan(const problem& task, const target& where) {
  const matmul_task product(task);
  detail::plan steps;
  const kept_tensor right = product.right_side(steps);
  product.launch(steps, where, right)
      .items(stored_count(task.output()))
      .finish(kernel::matmul_reference_arguments{.tensors = product.argument(right)});
  return steps;
}

}  // namespace tenslet::detail
