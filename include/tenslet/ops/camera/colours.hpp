// The factors between a frame's samples and red, green and blue.
#pragma once

#include <array>
#include <cmath>
#include <utility>

#include <tenslet/kernels/resample/frame_source.hpp>
#include <tenslet/ops/camera/planes.hpp>

namespace tenslet::detail {

/// What a frame's format says about its colours. Samples count levels of 8 bits, with any further bits as a
/// fraction.
struct colour_space {
  explicit colour_space(const frame_format& format) {
    constexpr std::array<std::array<double, 2>, 3> shares{
        {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}}};
    const pixel_facts& facts = facts_of(format.pixels);
    red = shares[static_cast<std::size_t>(format.standard)][0];
    blue = shares[static_cast<std::size_t>(format.standard)][1];
    green = 1 - red - blue;
    level = 1 << (facts.bits - 8);
    const bool is_limited = facts.is_yuv() && format.range == colour_range::limited;
    black = is_limited ? 16 : 0;
    luma_span = is_limited ? 219 : 256 - 1 / level;
    chroma_span = is_limited ? 224 : luma_span;
  }

  /// Their shares of luma.
  double red, green, blue;
  double black, luma_span, chroma_span;
  /// The steps of a sample in one level.
  double level;
};

/// For a kernel that reads frames into `features` features. `like_opencv` takes the rounded factors of
/// `cvtColor`, where that has the same conversion. The factors move with their channels.
inline kernel::colour_factors colour_factors_for(const frame_planes& planes, std::int64_t features,
                                                 bool like_opencv) {
  const frame_format& format = planes.format();
  const colour_space space(format);
  const double gain = 255 / space.luma_span, tint = features == 1 ? 0 : 255 / space.chroma_span;
  std::array own{gain, 2 * (1 - space.blue) * tint, 2 * (1 - space.red) * tint};
  std::array green{0.0, -space.blue * own[1] / space.green, -space.red * own[2] / space.green};
  if (!planes.is_yuv()) {
    own = features == 1 ? std::array{space.red * gain, space.green * gain, space.blue * gain}
                        : std::array{gain, gain, gain};
    green = {};
  } else if (like_opencv && space.black != 0 && format.standard == colour_standard::bt601 && features == 3) {
    // OpenCV keeps 20 bits of fraction, and their error decides which way a half goes.
    const auto kept = [](double factor) { return std::round(factor * 0x1p20) * 0x1p-20; };
    own = {kept(1.164), kept(2.018), kept(1.596)}, green = {0, kept(-0.391), kept(-0.813)};
  }
  own = planes.in_channel_order(own), green = planes.in_channel_order(green);
  const auto single = [](double value) { return static_cast<float>(value); };
  return {.black = single(space.black),
          .own = {single(own[0]), single(own[1]), single(own[2])},
          .green = {single(green[1]), single(green[2])}};
}

/// For a kernel that writes frames: for each channel, the factors of red, green and blue, and an offset. They
/// take colours from 0 to 255 to whole steps of a sample.
inline std::array<std::array<double, 4>, 3> sample_factors_for(const frame_planes& planes) {
  const colour_space space(planes.format());
  const std::array luma{space.red, space.green, space.blue};
  const auto row = [&](std::array<double, 3> shares, double span, double zero) {
    const double gain = span * space.level / 255;
    return std::array{shares[0] * gain, shares[1] * gain, shares[2] * gain, zero * space.level};
  };
  const auto chroma = [&](std::size_t colour) {
    std::array<double, 3> shares{};
    for (std::size_t each = 0; each < shares.size(); ++each)
      shares[each] = ((each == colour ? 1 : 0) - luma[each]) / (2 * (1 - luma[colour]));
    return row(shares, space.chroma_span, 128);
  };
  const auto luma_row = row(luma, space.luma_span, space.black);
  if (planes.is_yuv()) return planes.in_channel_order(std::array{luma_row, chroma(2), chroma(0)});
  if (planes.format().pixels == pixel_format::grey) return {luma_row, luma_row, luma_row};
  return planes.in_channel_order(std::array{row({1, 0, 0}, space.luma_span, 0),
                                            row({0, 1, 0}, space.luma_span, 0),
                                            row({0, 0, 1}, space.luma_span, 0)});
}

}  // namespace tenslet::detail
