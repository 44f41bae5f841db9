// Between floats and the integers that stand for them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <tenslet/onnx/arithmetic.hpp>

namespace tenslet::onnx_import {

/// (integers - zero_point) * scale. The last two broadcast to the first.
struct quantized {
  value integers, scale, zero_point;
};

/// So many products of 8-bit integers always fit an i32. A deeper sum of dequantized values is left to
/// floats.
inline constexpr std::int64_t most_8_bit_terms = INT32_MAX / (255 * 255);

/// The 8-bit integers from which a DequantizeLinear made `input`, if it did.
std::optional<quantized> dequantized_from(value input);

/// Returns `result`, and notes that it is base * scale + shift if those two are constants. There need be no
/// shift. Nothing rounds the product or the sum but f32, so only a result in f32 gets the note.
value noted_as_affine(value result, value base, value scale, value shift);

/// Applies `linear`, which commutes with a positive scale and a shift, to the integers from which `input` was
/// dequantized. None unless it was, by one such scale.
value before_dequantizing(value input, const std::function<value(value)>& linear);

/// left + right. A side that was dequantized from 8 bits is read as those integers.
value sum_of_quantized(value left, value right);

/// The one number that a constant holds throughout, if it does. No zero point counts as 0.
std::optional<std::int32_t> uniform_zero_point(value zero_point);

/// round(input) + zero_point, saturated to the zero point's type.
value round_and_shift(value input, value zero_point);

}  // namespace tenslet::onnx_import
