// The matrix product and attention, which operators and patterns share.
#pragma once

#include <tenslet/onnx/builder.hpp>
#include <tenslet/ops/attention/definition.hpp>

namespace tenslet::onnx_import {

/// NumPy's `matmul`. With `transpose_right`, the right side is {..., columns, depth}. Two sides that were
/// dequantized from 8 bits are multiplied in 8 bits.
value matrix_product(value left, value right, bool transpose_right = false);

/// `input` times a constant matrix of floats, plus a constant list `bias` unless that is none.
value linear(value input, value weights, bool transposed, value bias);

/// The library's attention, on {..., heads, tokens, depth}. There need be no mask.
value attend(value queries, value keys, value values, value mask, attention_parameters parameters);

}  // namespace tenslet::onnx_import
