// The operation resample, and the kernels that serve it.
#pragma once

#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/kernels.hpp>
#include <tenslet/plan/operation.hpp>

namespace tenslet {
namespace detail {

template <int Mode, class In, class Out>
concept resamples_up_to_three_axes = resample_definition::refusal({In::tags, Out::tags, Mode}).empty();

struct resample_operator : resample_definition {
  using resample_definition::resample_definition;
  using kernels = kernel_list<resample_inner_features, resample_byte_rows, resample_planar, resample_images,
                              resample_antialias, resample_nearest, resample_interpolate, resample_reference>;

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(resamples_up_to_three_axes<Mode, In, Out>,
                  "resample takes tensors with at most 3 spatial axes");
  }
};

}  // namespace detail

/// The operation that resizes the spatial axes of a tensor, as in `resample<linear>({.scales = {2, 2}})`.
/// Filters sum in f32. Nearest moves elements, so integers stay exact, or saturate.
template <resample_tag Mode>
auto resample(const resample_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::resample_operator, static_cast<int>(Mode::value)>({Mode::value, parameters},
                                                                             fused);
}

/// The operation that resizes the spatial axes of a tensor, in a mode that is chosen at run time.
inline auto resample(resample_mode mode, const resample_parameters& parameters = {},
                     const epilogue& fused = {}) {
  return operation<detail::resample_operator, detail::run_time_mode>({mode, parameters}, fused);
}

}  // namespace tenslet
