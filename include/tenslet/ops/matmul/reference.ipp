// Plans kernels/matmul/reference.cl.
#pragma once

#include <tenslet/kernels/matmul/reference_arguments.hpp>
#include <tenslet/ops/matmul/task.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning matmul_reference::plan(const problem& task, const target& where) {
  const auto& what = task.as<matmul_definition>();
  const matmul_parameters& given = what.given();
  detail::plan steps;
  const kept_tensor right = right_side(steps, task);
  launch_builder(steps, where)
      .declare("right", {right.tensor.type, right.tensor.layout})
      .fuse(task)
      .items(stored_count(task.output()))
      .finish(kernel::matmul_reference_arguments{.input = input_buffer(),
                                                 .right = right.buffer,
                                                 .output = output_buffer(),
                                                 .input_view = kernel_view(task.input()),
                                                 .right_view = kernel_view(right.tensor),
                                                 .output_view = kernel_view(task.output()),
                                                 .depth = what.depth(task.input().extents),
                                                 .transpose_left = given.transpose_left,
                                                 .transpose_right = given.transpose_right,
                                                 .left_zero_point = given.left_zero_point,
                                                 .right_zero_point = given.right_zero_point});
  return steps;
}

}  // namespace tenslet::detail
