// The arithmetic of a sliding window, for pooling and convolution.
#pragma once

#include <cstdint>

#include <tenslet/core/arithmetic.hpp>
#include <tenslet/core/auto_pad.hpp>

namespace tenslet {

/// The sliding windows of a pooling or a convolution along one spatial axis. For each `tap` from 0 to
/// `window - 1`, output `o` reads input `o * stride + tap * dilation - pad_begin`. In a deconvolution the
/// same formula leads from an input to the outputs that it adds to.
struct axis_window {
  /// The input's extent, without pads.
  std::int64_t input = 1;
  /// The output's extent.
  std::int64_t output = 1;
  /// The number of taps in a window.
  std::int64_t window = 1;
  /// The distance from one window to the next.
  std::int64_t stride = 1;
  /// The distance from one tap to the next.
  std::int64_t dilation = 1;
  /// How far before the input the first window starts.
  std::int64_t pad_begin = 0;

  /// The positions that `windows` adjacent windows cover, from the first tap to the last. Windows of 3 at a
  /// stride of 2 cover 3, 5, 7 and so on.
  constexpr std::int64_t span(std::int64_t windows = 1) const {
    return (windows - 1) * stride + (window - 1) * dilation + 1;
  }

  /// How far the last window reaches past the input. Negative if it stops short.
  constexpr std::int64_t overhang() const { return span(output) - pad_begin - input; }
};

/// The output extent of a pooling or a convolution: how many windows fit in the input and its pads. Not
/// positive if none does. Ignores `axis.output`.
constexpr std::int64_t floor_extent(const axis_window& axis, std::int64_t pad_end) {
  return detail::floor_divide(axis.pad_begin + axis.input + pad_end - axis.span(), axis.stride) + 1;
}

namespace detail {

/// Ceil mode, as in ONNX 22 and PyTorch: the last window may overhang the end pad, but not start in it.
constexpr std::int64_t ceil_extent(const axis_window& axis, std::int64_t pad_end) {
  const std::int64_t last = ceil_divide(axis.pad_begin + axis.input + pad_end - axis.span(), axis.stride);
  return last * axis.stride >= axis.pad_begin + axis.input ? last : last + 1;
}

/// `axis` with the output and the begin pad of a SAME rule. The end pad is its overhang, if that is positive.
constexpr axis_window with_same_padding(axis_window axis, auto_pad rule) {
  axis.output = ceil_divide(axis.input, axis.stride);
  axis.pad_begin = 0;
  axis.pad_begin = (larger_of(axis.overhang(), 0) + (rule == auto_pad::same_lower ? 1 : 0)) / 2;
  return axis;
}

}  // namespace detail
}  // namespace tenslet
