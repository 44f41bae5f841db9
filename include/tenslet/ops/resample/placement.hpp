// Where a resized image lies in its output.
#pragma once

#include <cstdint>

#include <tenslet/core/shape.hpp>

namespace tenslet {

/// Where a resized image lies in the output. What it does not cover gets the fill value, and what reaches
/// past the output is cut off. Both lists cover the last axes.
struct placement {
  /// The position of the image's first pixel in the output. It may be negative.
  shape begin{};
  /// The extents that the image is resized to.
  shape extents{};

  /// Compares both lists.
  bool operator==(const placement&) const = default;
};

/// How an image is fitted to an output of other proportions.
enum class fit {
  stretch,      ///< The whole image covers the whole output, and loses its proportions.
  letterbox,    ///< The whole image, centred, as large as fits.
  center_crop,  ///< The middle of the image covers the whole output.
};

/// The placement that fits the last two axes of `input` to those of `output`. The side that follows from the
/// proportions is rounded half to even for a letterbox, as Ultralytics does, and half up for a crop. An odd
/// pixel of border, or of crop, goes at the end.
placement place(fit how, const shape& input, const shape& output);

namespace detail {

/// The largest spatial extent of a resample. Up to here, doubles hold the products of positions exactly.
inline constexpr std::int64_t resample_extent_limit = std::int64_t{1} << 25;

/// `place` without its checks. kernels/resample/windows/regions.cl does the same on the device.
placement place(fit how, std::int64_t height, std::int64_t width, std::int64_t output_height,
                std::int64_t output_width);

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/resample/placement.ipp>
#endif
