// Plans kernels/convolution/lay_starts.cl.
#pragma once

#include <tenslet/kernels/convolution/lay_starts_arguments.hpp>
#include <tenslet/ops/convolution/lay_weights.hpp>

namespace tenslet::detail {

/// Adds the set-up launch that fills `laid.starts`. A matrix instruction multiplies the input as it is, so
/// its sums start with the zero point's share already subtracted.
inline void lay_starts(plan& steps, const convolution_task& task, const laid_weights& laid, multiplier kind) {
  // Without a bias, the weights stand in for it.
  const bool has_bias = task.what.bias() != nullptr;
  const descriptor &weights = task.what.weights(), &bias = has_bias ? *task.what.bias() : weights;
  launch_builder(steps)
      .set_up()
      .declare("weights", {weights.type, weights.layout})
      .declare("bias", {bias.type, bias.layout})
      .constants(task.sum_constants())
      .items(laid.start_count())
      .finish(kernel::convolution_lay_starts_arguments{
          .weights = constant_buffer(0),
          .bias = constant_buffer(has_bias ? 1 : 0),
          .weights_view = kernel_view(weights),
          .bias_view = kernel_view(bias),
          .has_bias = has_bias && !task.what.has_wide_bias(),
          .zero_point = kind == multiplier::matrix ? task.what.zero_point() : 0,
          .starts = laid.starts,
          .shape = laid.shape,
          .pieces = laid.pieces,
          .phases = laid.phases,
          .phase_count = laid.phase_count});
}

}  // namespace tenslet::detail
