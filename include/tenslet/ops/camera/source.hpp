// Describes frames to the resample kernels: where their channels lie, and how those become features.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <tenslet/ops/camera/parameters.hpp>
#include <tenslet/ops/resample/job.hpp>

namespace tenslet::detail {

/// For channels in the order Y, U, V or R, G, B. `like_opencv` takes the rounded factors of `cvtColor`, where
/// that has the same conversion.
inline kernel::colour_factors colour_factors_for(const frame_format& format, std::int64_t features,
                                                 bool like_opencv) {
  const auto single = [](double value) { return static_cast<float>(value); };
  const bool is_709 = format.standard == colour_standard::bt709,
             is_limited = format.range == colour_range::limited;
  const double red = is_709 ? 0.2126 : 0.299, blue = is_709 ? 0.0722 : 0.114, green = 1 - red - blue;
  if (!facts_of(format.pixels).is_yuv())
    return {.black = 0, .own = {single(red), single(green), single(blue)}, .green = {}};
  if (like_opencv && is_limited && !is_709 && features == 3)
    return {.black = 16, .own = {1.164F, 2.018F, 1.596F}, .green = {-0.391F, -0.813F}};

  const double chroma = features == 1 ? 0 : is_limited ? 255.0 / 224 : 1;
  const double blue_from_u = 2 * (1 - blue) * chroma, red_from_v = 2 * (1 - red) * chroma;
  return {.black = is_limited ? 16.0F : 0.0F,
          .own = {single(is_limited ? 255.0 / 219 : 1), single(blue_from_u), single(red_from_v)},
          .green = {single(-blue * blue_from_u / green), single(-red * red_from_v / green)}};
}

/// Kernels expect channels that share a plane in the order of their addresses: B, G, R for bgr, and V before
/// U for NV21. The factors move with their channels, so the colours stay the same.
inline void order_by_address(frame_input& frame) {
  const std::size_t first = frame.is_yuv ? 1 : 0;
  kernel::frame_channel &one = frame.source.channels[first], &other = frame.source.channels[2];
  if (one.samples.number != other.samples.number || one.offset <= other.offset) return;
  kernel::colour_factors& factors = frame.source.factors;
  std::swap(one, other);
  std::swap(factors.own[first], factors.own[2]);
  std::swap(factors.green[0], factors.green[1]);
  frame.is_reversed = !frame.is_reversed;
}

/// The problem's first inputs are the frames' planes.
inline frame_input frame_input_for(const problem& task, const frame_format& format, channel_order order,
                                   bool like_opencv) {
  const pixel_facts& facts = facts_of(format.pixels);
  const auto channel = [&](std::size_t which) {
    const auto plane = static_cast<std::size_t>(facts.channels[which].plane);
    const addressing addresses(task.inputs[plane]);
    return kernel::frame_channel{.samples = input_buffer(plane),
                                 .size = addresses.buffer_size(),
                                 .offset = addresses.origin() + facts.channels[which].place,
                                 .frame_stride = addresses[axis::b].stride,
                                 .row_stride = addresses[axis::y].stride,
                                 .pixel_stride = addresses[axis::x].stride};
  };
  const std::int64_t features = task.output().extents[1];
  const bool is_grey = format.pixels == pixel_format::grey;
  // Y, U and V give blue, green and red, in that order.
  frame_input frame{.source = {.channels = {channel(0), channel(1), channel(2)},
                               .last_row = format.height - 1,
                               .factors = colour_factors_for(format, features, like_opencv)},
                    .is_yuv = facts.is_yuv(),
                    .is_reversed = facts.is_yuv() == (order == channel_order::rgb),
                    .mixes = facts.is_yuv() || (features == 1 && !is_grey)};
  order_by_address(frame);
  if (features == 1 || is_grey) frame.is_reversed = false;
  return frame;
}

/// Where in a pixel each feature lies, if features need no mixing.
inline std::optional<resample_job::channel_order> interleaved_channels(const frame_format& format,
                                                                       channel_order order,
                                                                       std::int64_t features) {
  const pixel_facts& facts = facts_of(format.pixels);
  if (facts.is_yuv() || (features != 3 && format.pixels != pixel_format::grey)) return std::nullopt;
  const int first = facts.channels[order == channel_order::rgb ? 0 : 2].place;
  return resample_job::channel_order{.first = first, .step = facts.channels[1].place - first};
}

}  // namespace tenslet::detail
