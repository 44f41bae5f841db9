// The window arithmetic of convolution and deconvolution: output extents, pads, and the halo that they read.
#pragma once

#include <algorithm>
#include <cstdint>

#include <tenslet/core/descriptor.hpp>
#include <tenslet/core/window.hpp>

namespace tenslet {

/// How far past the two ends of an axis a window reads.
struct axis_halo {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  constexpr bool operator==(const axis_halo&) const = default;
};

/// A convolution's is `floor_extent`.
constexpr std::int64_t deconvolution_extent(const axis_window& axis, std::int64_t pad_end,
                                            std::int64_t output_padding = 0) {
  return (axis.input - 1) * axis.stride + axis.span() + output_padding - axis.pad_begin - pad_end;
}

/// Follows from the output extent, not from the end pad: of 8 inputs, 4 windows of 3 at stride 2 and pad 1
/// need {1, 0}; of 7 they need {1, 1}.
constexpr axis_halo convolution_halo(const axis_window& axis) {
  if (axis.output == 0) return {};
  return {std::max<std::int64_t>(axis.pad_begin, 0), std::max<std::int64_t>(axis.overhang(), 0)};
}

/// The inverse window: the inputs `i` for which some tap lands on an output. It is exact, so that a window of
/// 2 at stride 2 needs no halo at all.
constexpr axis_halo deconvolution_halo(const axis_window& axis) {
  axis_halo need;
  for (std::int64_t tap = 0; tap < axis.window; ++tap) {
    const std::int64_t shift = axis.pad_begin - tap * axis.dilation;
    const std::int64_t first = detail::ceil_divide(shift, axis.stride);
    const std::int64_t last = detail::floor_divide(shift + axis.output - 1, axis.stride);
    if (first <= last) need = {std::max(need.begin, -first), std::max(need.end, last + 1 - axis.input)};
  }
  return need;
}

}  // namespace tenslet
