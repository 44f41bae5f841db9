// Moving elements, with NumPy's meanings. Constants are moved on the host, and everything else in the graph.
#pragma once

#include <vector>

#include <tenslet/onnx/builder.hpp>
#include <tenslet/ops/arrange/pad.hpp>

namespace tenslet::onnx_import {

/// A constant of no axes, in `like`'s type. For 16-bit floats it is f32, so that it keeps its digits.
value literal(value like, double number);
/// A constant of `type`, in the same model as `beside`.
value filled(value beside, element type, const dimensions& extents, double number);
/// A list of i64.
value integer_list(value beside, const dimensions& numbers);
/// 0, 1, 2 and so on as i64, along an axis that has `later_axes` more of extent 1 after it.
value positions(value beside, std::int64_t count, std::size_t later_axes = 0);

value reshape(value input, const dimensions& extents);
/// The input with a new axis of extent 1 at `axis`.
value unsqueeze(value input, std::size_t axis);
/// The input as the device has it in `where`.
value placed(value input, const device_axes& where);

value transpose(value input, const dimensions& order);
/// Swaps the last two axes.
value transpose_matrices(value input);

value slice(value input, const slicing& cut);
/// `length` positions of one axis.
value part(value input, std::size_t axis, std::int64_t begin, std::int64_t length);
value concat(std::vector<value> inputs, std::size_t axis);
/// Broadcasts the input and `extents` to one another.
value expand(value input, const dimensions& extents);
/// A negative entry crops.
value pad(value input, const dimensions& begin, const dimensions& end, double fill,
          pad_mode mode = pad_mode::constant);

/// The inputs have one rank, and broadcast on the other axes. A negative index counts from the end. One that
/// is out of range is an error if it is a constant, and otherwise picks a 0.
value take_along_axis(value input, value indices, std::size_t axis);
/// The axes of `indices` take the place of `axis`.
value take(value input, value indices, std::size_t axis);

}  // namespace tenslet::onnx_import
