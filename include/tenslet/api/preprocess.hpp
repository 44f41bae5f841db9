// Preprocess, run once or prepared. ops/camera/operator.hpp has its contract.
#pragma once

#include <vector>

#include <tenslet/api/frame.hpp>
#include <tenslet/api/slips.hpp>
#include <tenslet/ops/camera/operator.hpp>

namespace tenslet {
namespace detail {

/// The tags of every plane of a frame.
using plane_tensor = tensor<u8, byxf>;

/// Runs on the frame's planes, and on `regions` unless that is null.
inline void run_on_frame(const request& what, const frame& source, const any_tensor* regions,
                         const any_tensor& output) {
  run_once(what, regions != nullptr ? source.planes_and(*regions) : source.planes(), output, nullptr);
}

inline std::vector<box_mapping> mappings_of(const std::vector<rectangle>& regions, fit how,
                                            const shape& output) {
  std::vector<box_mapping> mappings;
  mappings.reserve(regions.size());
  for (const rectangle& region : regions) mappings.push_back(mapping_of(region, how, output));
  return mappings;
}

template <class Mode>
void demand_preprocess_mode() {
  static_assert(
      resample_tag<Mode>,
      "preprocess needs a mode or a preset, as in preprocess<linear> or preprocess<like::opencv_linear>");
}

}  // namespace detail

/// Turns each frame into an item of the batch. Returns the way from the output back to a frame.
template <resample_tag Mode, tensor_handle Out>
box_mapping preprocess(const frame& source, const Out& output, const preprocess_parameters& parameters = {},
                       const epilogue& fused = {}) {
  const auto what = preprocess<Mode>(source.format(), parameters, fused);
  detail::run_on_frame(what.template request_for<detail::plane_tensor, Out>(), source, nullptr, output);
  return mapping_of(detail::crop_of(source.format(), parameters), parameters.fit, output.extents());
}

/// Turns each region into an item. What lies outside the frame is the fill value, and so is all of an empty
/// region.
template <resample_tag Mode, tensor_handle Out>
std::vector<box_mapping> preprocess(const frame& source, const std::vector<rectangle>& regions,
                                    const Out& output, const preprocess_parameters& parameters = {},
                                    const epilogue& fused = {}) {
  const auto what = preprocess<Mode>(source.format(), parameters, fused, regions);
  detail::run_on_frame(what.template request_for<detail::plane_tensor, Out>(), source, nullptr, output);
  return detail::mappings_of(regions, parameters.fit, output.extents());
}

/// The same for regions that the host need never see: see `regions_on_device`.
template <resample_tag Mode, tensor_handle Out>
void preprocess(const frame& source, const any_tensor& regions, const Out& output,
                const preprocess_parameters& parameters = {}, const epilogue& fused = {}) {
  const auto what = preprocess<Mode>(source.format(), parameters, fused, regions_on_device{});
  detail::run_on_frame(what.template request_for<detail::plane_tensor, Out>(), source, &regions, output);
}

/// The three forms again, with a mode that is known only at run time.
inline box_mapping preprocess(resample_mode mode, const frame& source, const any_tensor& output,
                              const preprocess_parameters& parameters = {}, const epilogue& fused = {}) {
  detail::run_on_frame(preprocess(mode, source.format(), parameters, fused).request(), source, nullptr,
                       output);
  return mapping_of(detail::crop_of(source.format(), parameters), parameters.fit, output.extents());
}
inline std::vector<box_mapping> preprocess(resample_mode mode, const frame& source,
                                           const std::vector<rectangle>& regions, const any_tensor& output,
                                           const preprocess_parameters& parameters = {},
                                           const epilogue& fused = {}) {
  detail::run_on_frame(preprocess(mode, source.format(), parameters, fused, regions).request(), source,
                       nullptr, output);
  return detail::mappings_of(regions, parameters.fit, output.extents());
}
inline void preprocess(resample_mode mode, const frame& source, const any_tensor& regions,
                       const any_tensor& output, const preprocess_parameters& parameters = {},
                       const epilogue& fused = {}) {
  detail::run_on_frame(preprocess(mode, source.format(), parameters, fused, regions_on_device{}).request(),
                       source, &regions, output);
}

/// Call the result with `source.planes()`, or those of any frame laid out alike, and an output.
template <int Mode, tensor_handle Out>
prepared prepare(const operation<detail::preprocess_operator, Mode>& what, const frame& source,
                 const Out& output) {
  return {output.context(),
          what.template request_for<detail::plane_tensor, Out>(),
          detail::tensor_list(source.planes()).descriptors(),
          {output.descriptor()}};
}

/// For `regions_on_device`. Call the result with `source.planes_and(regions)` and an output.
template <int Mode, tensor_handle Out>
prepared prepare(const operation<detail::preprocess_operator, Mode>& what, const frame& source,
                 const any_tensor& regions, const Out& output) {
  return {output.context(),
          what.template request_for<detail::plane_tensor, Out>(),
          detail::tensor_list(source.planes_and(regions)).descriptors(),
          {output.descriptor()}};
}

inline namespace slips {

template <class Mode = detail::no_mode>
  requires(!resample_tag<Mode>)
box_mapping preprocess(const frame& /*source*/, const any_tensor& /*output*/,
                       const preprocess_parameters& /*parameters*/ = {}, const epilogue& /*fused*/ = {}) {
  detail::demand_preprocess_mode<Mode>();
  return {};
}

template <class Mode = detail::no_mode>
  requires(!resample_tag<Mode>)
auto preprocess(const frame_format& format, const preprocess_parameters& /*parameters*/ = {},
                const epilogue& /*fused*/ = {}) {
  detail::demand_preprocess_mode<Mode>();
  return preprocess<nearest>(format);
}

template <class Mode = detail::no_mode>
box_mapping preprocess(const any_tensor& /*output*/, const frame& /*source*/,
                       const preprocess_parameters& /*parameters*/ = {}, const epilogue& /*fused*/ = {}) {
  static_assert(detail::is_right<Mode>, "the frame comes first: preprocess<mode>(frame, output, parameters)");
  return {};
}

}  // namespace slips
}  // namespace tenslet
