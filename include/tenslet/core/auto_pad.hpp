// Pads that follow from the extents.
#pragma once

namespace tenslet {

/// Chooses the pads of a pooling or a convolution as ONNX's SAME rules do: just enough for the output to have
/// ceil(input / stride) positions, half before the input and half after it.
enum class auto_pad {
  /// The pads are the ones that the parameters give.
  none,
  /// If the total is odd, the end gets one more: a total of 3 becomes 1 before and 2 after.
  same_upper,
  /// If the total is odd, the beginning gets one more.
  same_lower,
};

namespace detail {

constexpr bool is_known(auto_pad rule) { return rule >= auto_pad::none && rule <= auto_pad::same_lower; }

}  // namespace detail
}  // namespace tenslet
