// The operators that read their input where a second tensor says, run once. The headers under ops/ have the
// contracts.
#pragma once

#include <tenslet/api/tensor.hpp>
#include <tenslet/ops/gather/operator.hpp>
#include <tenslet/ops/grid_sample/operator.hpp>

namespace tenslet {

/// Picks elements of `input` along one axis.
template <tensor_handle In, tensor_handle Out>
void gather(const In& input, const any_tensor& indices, const Out& output,
            const gather_parameters& parameters = {}, const epilogue& fused = {}) {
  detail::run_once(gather(parameters, fused).template request_for<In, Out>(), {input, indices}, output,
                   nullptr);
}

/// Samples `input` at the points of `grid`. `Mode` is `nearest`, `linear` or `cubic`.
template <resample_tag Mode, tensor_handle In, tensor_handle Out>
void grid_sample(const In& input, const any_tensor& grid, const Out& output,
                 const grid_sample_parameters& parameters = {}, const epilogue& fused = {}) {
  detail::run_once(grid_sample<Mode>(parameters, fused).template request_for<In, Out>(), {input, grid},
                   output, nullptr);
}

/// The same with a mode that is known only at run time.
inline void grid_sample(resample_mode mode, const any_tensor& input, const any_tensor& grid,
                        const any_tensor& output, const grid_sample_parameters& parameters = {},
                        const epilogue& fused = {}) {
  detail::run_once(grid_sample(mode, parameters, fused).request(), {input, grid}, output, nullptr);
}

}  // namespace tenslet
