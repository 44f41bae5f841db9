// The parameters of convolution and deconvolution.
#pragma once

#include <cstdint>
#include <optional>

#include <tenslet/core/auto_pad.hpp>
#include <tenslet/core/epilogue.hpp>

namespace tenslet {

/// How `convolve` and `deconvolve` apply their weights, whose extents give the window's size.
///
/// A list has an entry for each spatial axis. A shorter list describes the last axes: a stride of {2} applies
/// to x alone.
struct convolution_parameters {
  /// The distance from one window to the next. By default 1.
  shape stride{};
  /// The distance from one tap of a window to the next. By default 1.
  shape dilation{};
  /// The zeros that a convolution assumes before its input, or the outputs that a deconvolution drops at its
  /// start. May be negative. By default 0.
  shape pad_begin{};
  /// The zeros that a convolution assumes after its input, or the outputs that a deconvolution drops at its
  /// end. May be negative. By default 0.
  shape pad_end{};
  /// Chooses the pads so that there are ceil(input / stride) outputs, or input * stride in a deconvolution.
  /// Give no pads with it.
  tenslet::auto_pad auto_pad = auto_pad::none;
  /// Further outputs at the end of each axis. Only a deconvolution takes it.
  shape output_padding{};
  /// The output's size, in place of the one that the pads give. The first window still starts at -pad_begin.
  /// With `auto_pad`, the pads are chosen for this size.
  shape output_size{};
  /// Splits the input and output features into this many groups. An output reads only the inputs of its own
  /// group. With as many groups as input features, the convolution is depthwise.
  std::int64_t groups = 1;
  /// A scalar, a per-feature list or a tensor that is added before the epilogue. With 8-bit weights, an
  /// integer tensor of {1, features, 1, 1} is added exactly.
  std::optional<operand> bias{};
  /// Subtracted from every element of an 8-bit input before it is multiplied. Pads still add nothing.
  std::int32_t input_zero_point = 0;
};

}  // namespace tenslet
