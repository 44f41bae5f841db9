// Softmax and the normalisations, which operators and patterns share.
#pragma once

#include <tenslet/onnx/node.hpp>
#include <tenslet/ops/rows/normalize.hpp>

namespace tenslet::onnx_import {

/// The positions of the axes that a Reduce node reduces, in rising order.
dimensions reduced_axes(const node& reducer);

value softmax_along(value input, std::size_t axis, bool logarithm = false);

/// For `layer`, `rms` and `l2`. The axes are positions, in rising order.
value normalize_axes(normalization mode, value input, const dimensions& axes, double epsilon);
value normalize_groups(value input, std::int64_t groups, double epsilon);

}  // namespace tenslet::onnx_import
