// Describes frames to the resample kernels: where their channels lie, and how those become features.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <tenslet/ops/camera/parameters.hpp>
#include <tenslet/ops/resample/job.hpp>

namespace tenslet::detail {

/// How each feature is mixed from Y, U and V, or from R, G and B. An output with one feature gets luma.
inline std::array<kernel::colour_mix, 3> colour_mixes(const frame_format& format, channel_order order,
                                                      std::int64_t features) {
  const auto mix = [](double first, double second, double third, double offset = 0) {
    return kernel::colour_mix{
        .factors = {static_cast<float>(first), static_cast<float>(second), static_cast<float>(third)},
        .offset = static_cast<float>(offset)};
  };
  const bool is_709 = format.standard == colour_standard::bt709;
  const double red = is_709 ? 0.2126 : 0.299, blue = is_709 ? 0.0722 : 0.114, green = 1 - red - blue;

  std::array mixes{mix(1, 0, 0), mix(0, 1, 0), mix(0, 0, 1)};
  kernel::colour_mix grey = format.pixels == pixel_format::grey ? mixes[0] : mix(red, green, blue);
  if (facts_of(format.pixels).is_yuv()) {
    const bool limited = format.range == colour_range::limited;
    const double luma = limited ? 255.0 / 219 : 1, chroma = limited ? 255.0 / 224 : 1,
                 black = limited ? 16 : 0;
    const auto luma_plus = [&](double u, double v) {
      return mix(luma, u * chroma, v * chroma, -black * luma - 128 * (u + v) * chroma);
    };
    const double red_from_v = 2 * (1 - red), blue_from_u = 2 * (1 - blue);
    mixes = {luma_plus(0, red_from_v), luma_plus(-blue * blue_from_u / green, -red * red_from_v / green),
             luma_plus(blue_from_u, 0)};
    grey = luma_plus(0, 0);
  }
  if (order == channel_order::bgr) std::swap(mixes[0], mixes[2]);
  if (features == 1) mixes.fill(grey);
  return mixes;
}

/// Kernels expect channels that share a plane in the order of their addresses: B, G, R for bgr, and V before
/// U for NV21. The factors move with their channels, so the colours stay the same.
inline void order_by_address(kernel::frame_source& frame) {
  const std::size_t first = frame.subsampled != 0 ? 1 : 0;
  kernel::frame_channel &one = frame.channels[first], &other = frame.channels[2];
  if (one.samples.number != other.samples.number || one.offset <= other.offset) return;
  std::swap(one, other);
  for (kernel::colour_mix& mix : frame.colours) std::swap(mix.factors[first], mix.factors[2]);
}

/// The problem's first inputs are the frames' planes.
inline kernel::frame_source frame_source_for(const problem& task, const frame_format& format,
                                             channel_order order) {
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
  kernel::frame_source frame{.channels = {channel(0), channel(1), channel(2)},
                             .subsampled = facts.is_yuv(),
                             .last_row = format.height - 1,
                             .colours = colour_mixes(format, order, task.output().extents[1])};
  order_by_address(frame);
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
