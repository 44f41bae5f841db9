// The window arithmetic of convolution and deconvolution: output extents, pads, and the halo that they read.
#pragma once

#include <cstdint>

#include <tenslet/core/window.hpp>

namespace tenslet {

/// How far windows read past the two ends of an input, along one axis.
struct axis_halo {
  /// The positions that are read before the input's first.
  std::int64_t begin = 0;
  /// The positions that are read after the input's last.
  std::int64_t end = 0;

  /// Whether both ends are equal.
  constexpr bool operator==(const axis_halo&) const = default;
};

/// The output extent of a deconvolution along one axis. Ignores `axis.output`. For a convolution, use
/// `floor_extent`.
constexpr std::int64_t deconvolution_extent(const axis_window& axis, std::int64_t pad_end,
                                            std::int64_t output_padding = 0) {
  return axis.span(axis.input) + output_padding - axis.pad_begin - pad_end;
}

/// How far a convolution reads past its input along one axis. That follows from `axis.output`, and not from
/// the end pad. Four windows of 3, with a stride of 2 and pads of 1, need {1, 1} around 7 inputs, but only
/// {1, 0} around 8.
constexpr axis_halo convolution_halo(const axis_window& axis) {
  if (axis.output == 0) return {};
  return {detail::larger_of(axis.pad_begin, 0), detail::larger_of(axis.overhang(), 0)};
}

/// How far a deconvolution reads past its input along one axis: as far as there are positions with a tap that
/// lands on an output. A window of 2 with a stride of 2 needs no halo at all.
constexpr axis_halo deconvolution_halo(const axis_window& axis) {
  axis_halo need;
  for (std::int64_t tap = 0; tap < axis.window; ++tap) {
    const std::int64_t shift = axis.pad_begin - tap * axis.dilation;
    const std::int64_t first = detail::ceil_divide(shift, axis.stride);
    const std::int64_t last = detail::floor_divide(shift + axis.output - 1, axis.stride);
    if (first <= last)
      need = {detail::larger_of(need.begin, -first), detail::larger_of(need.end, last + 1 - axis.input)};
  }
  return need;
}

}  // namespace tenslet
