// Between floats and the integers that stand for them.
#pragma once

#include <cstdint>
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

/// The one number that a constant holds throughout, if it does. No zero point counts as 0.
std::optional<std::int32_t> uniform_zero_point(value zero_point);

/// round(input) + zero_point, saturated to the zero point's type.
value round_and_shift(value input, value zero_point);

}  // namespace tenslet::onnx_import
