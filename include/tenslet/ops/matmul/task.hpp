// What the planners of all matmul kernels share.
#pragma once

#include <tenslet/ops/convolution/task.hpp>
#include <tenslet/ops/matmul/kernels.hpp>

namespace tenslet::detail {

/// Where a kernel reads the right side: in the second input, or in a copy of the weights that this adds.
inline kept_tensor right_side(plan& steps, const problem& task) {
  const auto& what = task.as<matmul_definition>();
  return what.has_weights() ? keep_constant(steps, constant_buffer(), what.right(task))
                            : kept_tensor{input_buffer(1), what.right(task)};
}

}  // namespace tenslet::detail
