// Pads that follow from the extents.
#pragma once

namespace tenslet {

/// ONNX's SAME pads: the output has ceil(input / stride) positions, and an odd pad goes last (upper) or
/// first.
enum class auto_pad { none, same_upper, same_lower };

namespace detail {

constexpr bool is_known(auto_pad rule) { return rule >= auto_pad::none && rule <= auto_pad::same_lower; }

}  // namespace detail

}  // namespace tenslet
