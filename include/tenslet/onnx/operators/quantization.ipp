#pragma once

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/quantization.hpp>

namespace tenslet::onnx_import {
namespace {

/// The scale or the zero point, shaped to broadcast against the data.
value quantization_operand(const node& each, std::size_t number) {
  const value given = each.input(number);
  const dimensions& data = each.input(0).extents();
  if (given.count() == 1) return reshape(given, {});
  const std::size_t axis = each.axis(1, data.size());
  const std::int64_t block = each.integer("block_size", 0);
  if (block <= 0) return reshape(given, replaced(dimensions(data.size(), 1), axis, {data[axis]}));
  // Each entry serves `block` positions of the axis, the last one perhaps fewer.
  const std::int64_t length = std::min(block, std::max<std::int64_t>(data[axis], 1));
  return take(reshape(given, replaced(data, axis, {(data[axis] + length - 1) / length})),
              positions(given, data[axis]) / static_cast<double>(length), axis);
}

quantized parts_of(const node& each, element type) {
  const value scale = quantization_operand(each, 1);
  return {each.input(0), scale,
          each.optional_input(2) ? quantization_operand(each, 2) : filled(scale, type, {}, 0)};
}

value in_f32(value input) { return input.owner().stored(cast(input, element::f32), storage::wide); }

value translate_quantize(const node& each) {
  const auto [input, scale, zero_point] = parts_of(each, each.type_named("output_dtype", element::u8));
  // The quotient is rounded to this type before it is rounded to an integer.
  const element division =
      each.type_named("precision", is_floating(scale.type()) ? scale.type() : element::f32);
  return round_and_shift(cast(in_f32(input) / in_f32(scale), division), zero_point);
}

value translate_dequantize(const node& each) {
  const auto [input, scale, zero_point] = parts_of(each, each.input(0).type());
  const value centred =
      uniform_zero_point(zero_point) == 0 ? in_f32(input) : in_f32(input) - in_f32(zero_point);
  return cast(centred * scale, each.type_named("output_dtype", scale.type()));
}

results translate_dynamic_quantize(const node& each) {
  const value input = in_f32(each.float_input(0)), list = reshape(input, {input.count()});
  const value lowest = reshape(combine(binary::minimum, reduce(reduction::minimum, list, {0}), 0), {});
  const value range =
      reshape(combine(binary::maximum, reduce(reduction::maximum, list, {0}), 0), {}) - lowest;
  const value scale = where(combine(binary::equal, range, 0), literal(range, 1), range / 255);
  const value zero_point = saturate(negated(lowest) / scale, element::u8);
  return {round_and_shift(input / scale, zero_point), scale, zero_point};
}

}  // namespace

std::optional<quantized> dequantized_from(value input) {
  const node* source = input->producer;
  if (source == nullptr || source->type() != "DequantizeLinear" || source->integer("block_size", 0) > 0)
    return std::nullopt;
  const element type = source->input(0).type();
  if (type != element::u8 && type != element::i8) return std::nullopt;
  return parts_of(*source, type);
}

std::optional<std::int32_t> uniform_zero_point(value zero_point) {
  if (!zero_point) return 0;
  if (!zero_point.is_constant() || zero_point.count() == 0) return std::nullopt;
  const auto [lowest, highest] = std::ranges::minmax(zero_point.values().integers());
  return lowest == highest ? std::optional(static_cast<std::int32_t>(lowest)) : std::nullopt;
}

value round_and_shift(value input, value zero_point) {
  if (is_floating(zero_point.type())) fail("it quantizes to integers, not to ", type_name(zero_point.type()));
  if (uniform_zero_point(zero_point) == 0) return saturate(input, zero_point.type());
  return saturate(round_to_even(in_f32(input)) + in_f32(zero_point), zero_point.type());
}

operator_table quantization_operators() {
  return {
      {"QuantizeLinear", {translate_quantize}},
      {"DequantizeLinear", {translate_dequantize}},
      {"DynamicQuantizeLinear", {translate_dynamic_quantize}},
  };
}

}  // namespace tenslet::onnx_import
