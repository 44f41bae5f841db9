#pragma once

#include <cmath>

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

value in_f64(value constant) { return cast(constant, element::f64); }

bool is_positive_number(value scale) {
  return scale.is_constant() && scale.count() == 1 && std::isnormal(scale.values().scalar()) &&
         scale.values().scalar() > 0;
}

/// The parts of a value in f32 that was dequantized while running, if its scale and zero point are numbers.
std::optional<quantized> plainly_dequantized_from(value input) {
  const std::optional<quantized> parts = dequantized_from(input);
  const bool is_plain = parts && !input.is_constant() && is_positive_number(parts->scale) &&
                        parts->zero_point.is_constant() && parts->zero_point.count() == 1;
  return is_plain ? parts : std::nullopt;
}

/// (integers - zero_point) * scale, for `integers` of any type.
value dequantized(const quantized& parts, element type) {
  const auto [integers, scale, zero_point] = parts;
  const value centred =
      uniform_zero_point(zero_point) == 0 ? in_f32(integers) : in_f32(integers) - in_f32(zero_point);
  const value result = cast(centred * scale, type);
  if (integers.is_constant() || !is_positive_number(scale) || !zero_point.is_constant()) return result;
  return noted_as_affine(result, integers, scale, negated(in_f64(zero_point)) * in_f64(scale));
}

/// One product and one sum take the place of dequantizing and quantizing, as in ONNX Runtime's own kernels.
/// None if their constants would leave f32's range.
value requantized(const affine_form& form, value scale, value zero_point) {
  const value base(form.base);
  // The store rounds half to even, which adding an even number does not disturb.
  const bool is_even = zero_point.values().integers()[0] % 2 == 0;
  value slope = value(form.scale) / in_f64(scale), intercept = value(form.shift) / in_f64(scale);
  if (is_even) intercept = intercept + in_f64(zero_point);
  const auto is_all = [](value constant, auto holds) {
    return std::ranges::all_of(constant.values().reals(), holds);
  };
  const auto is_safe = [](double number) { return std::abs(number) < 0x1p64; };
  if (!is_all(slope, is_safe) || !is_all(intercept, is_safe)) return {};
  if (base.type() == zero_point.type() && is_all(slope, [](double number) { return number == 1; }) &&
      is_all(intercept,
             [&](double number) { return number == (is_even ? 0 : -zero_point.values().scalar()); }))
    return base;
  const value levels = in_f32(base) * cast(slope, element::f32) + cast(intercept, element::f32);
  return is_even ? saturate(levels, zero_point.type()) : round_and_shift(levels, zero_point);
}

value translate_quantize(const node& each) {
  const auto [input, scale, zero_point] = parts_of(each, each.type_named("output_dtype", element::u8));
  // The quotient is rounded to this type before it is rounded to an integer.
  const element division =
      each.type_named("precision", is_floating(scale.type()) ? scale.type() : element::f32);
  if (input->affine && division == element::f32 && is_positive_number(scale) && zero_point.is_constant() &&
      zero_point.count() == 1 && !is_floating(zero_point.type())) {
    if (const value found = requantized(*input->affine, scale, zero_point)) return found;
  }
  return round_and_shift(cast(in_f32(input) / in_f32(scale), division), zero_point);
}

value translate_dequantize(const node& each) {
  const quantized parts = parts_of(each, each.input(0).type());
  return dequantized(parts, each.type_named("output_dtype", parts.scale.type()));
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

value noted_as_affine(value result, value base, value scale, value shift) {
  if (result.type() == element::f32 && !base.is_constant() && base.extents() == result.extents() &&
      scale.is_constant() && (!shift || shift.is_constant())) {
    result->affine = {base.get(), in_f64(scale).get(),
                      (shift ? in_f64(shift) : filled(base, element::f64, {}, 0)).get()};
  }
  return result;
}

value before_dequantizing(value input, const std::function<value(value)>& linear) {
  const std::optional<quantized> parts = plainly_dequantized_from(input);
  return parts ? dequantized({linear(parts->integers), parts->scale, parts->zero_point}, input.type())
               : value();
}

value sum_of_quantized(value left, value right) {
  // The step joins the producer of the later side, and reads the earlier as an operand.
  const auto age = [](value side) {
    const std::optional<quantized> parts = plainly_dequantized_from(side);
    return (parts ? parts->integers : side).root()->made_in;
  };
  const auto [earlier, later] = age(left) <= age(right) ? std::pair(left, right) : std::pair(right, left);
  const std::optional<quantized> first = plainly_dequantized_from(earlier),
                                 second = plainly_dequantized_from(later);
  if (!first || !second || left.type() != element::f32 || left.extents() != right.extents())
    return left + right;
  const double ratio = second->scale.values().scalar() / first->scale.values().scalar();
  // Beyond that, the smaller side would be lost in the rounding of the other's zero point.
  if (ratio > 0x1p6 || ratio < 0x1p-6) return left + right;
  const value levels = (in_f32(second->integers) - in_f32(second->zero_point)) * ratio + first->integers;
  return dequantized({levels, first->scale, first->zero_point}, left.type());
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
