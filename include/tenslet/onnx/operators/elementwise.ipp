// The operators that work element by element.
#pragma once

#include <cmath>
#include <limits>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/quantization.hpp>

namespace tenslet::onnx_import {
namespace {

onnx_operator function_of_float(epilogue (*step)(), double (*on_host)(double),
                                storage kept = storage::like_inputs) {
  return {[=](const node& each) { return apply({step, on_host, kept}, each.float_input(0)); }};
}

onnx_operator activation(epilogue (*step)(), storage kept = storage::like_inputs) {
  return {[=](const node& each) { return apply(step(), each.float_input(0), kept); }};
}

/// Before opset 7, `axis` said where the second input's dimensions start.
value later_input(const node& each, std::size_t number, value first) {
  const value input = each.input_like(number, first);
  if (each.opset() >= 7 || !each.has("axis")) return input;
  dimensions extents = input.extents();
  extents.resize(std::max(extents.size(), first.rank() - each.axis(0, first.rank())), 1);
  return reshape(input, extents);
}

value combine_inputs(const node& each, binary function) {
  value result = each.input(0);
  for (std::size_t number = 1; number < each.input_count(); ++number)
    result = combine(function, result, later_input(each, number, each.input(0)));
  return result;
}

onnx_operator of_two(binary function) {
  return {[=](const node& each) {
    return combine(function, each.input(0), later_input(each, 1, each.input(0)));
  }};
}

onnx_operator of_many(binary function) {
  return {rounded_once([=](const node& each) { return combine_inputs(each, function); })};
}

value translate_power(const node& each) {
  const value base = each.input(0), exponent = each.input(1);
  if (is_floating(base.type())) {
    const bool is_scalar = exponent.is_constant() && exponent.count() == 1 && exponent.rank() <= base.rank();
    const double known = is_scalar ? exponent.values().scalar() : 0;
    if (known == 2 || known == 3) return known == 2 ? base * base : base * base * base;
    return combine(binary::power, base, exponent);
  }
  const value whole = cast(exponent, element::i64), exact = combine(binary::power, base, whole);
  if (!is_floating(exponent.type())) return exact;
  // A power in f32 may lie just below the integer that it should be.
  return where(combine(binary::equal, whole, exponent), exact,
               cast(combine(binary::power, cast(base, element::f32), exponent), base.type()));
}

value translate_clip(const node& each) {
  value result = each.input(0);
  const auto bound = [&](binary function, std::string_view name, std::size_t number) {
    if (each.has(name)) result = combine(function, result, each.real(name, 0));
    if (each.optional_input(number))
      result = combine(function, result, reshape(each.input_like(number, result), {}));
  };
  bound(binary::maximum, "min", 1);
  bound(binary::minimum, "max", 2);
  return result;
}

value translate_prelu(const node& each) {
  const value input = each.input(0);
  value slope = each.input_like(1, input);
  if (each.opset() < 7 && slope.rank() == 1 && input.rank() > 2)
    slope = reshape(slope, joined({slope.count()}, dimensions(input.rank() - 2, 1)));
  if (broadcast(slope.extents(), input.extents()) != input.extents())
    fail("the slope ", slope.extents(), " does not broadcast to ", input.extents());
  const bool is_list =
      slope.count() == 1 ||
      (input.rank() > 1 && with_leading_ones(slope.extents(), input.rank())[1] == slope.count());
  if (!is_list || !slope.is_constant() || !is_floating(input.type()))
    return where(combine(binary::less, input, 0), input * slope, input);
  const auto step = reorder({}, leaky_relu(slope.values().reals()));
  return reshape(each.model().add(step, {placed(input, device_axes::leading(input.rank()))}, {input.type()}),
                 input.extents());
}

value translate_is_infinite(const node& each) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const value input = each.float_input(0);
  const bool negative = each.flag("detect_negative", true), positive = each.flag("detect_positive", true);
  if (!negative && !positive) return filled(input, element::boolean, input.extents(), 0);
  return combine(binary::equal, negative && positive ? absolute(input) : input,
                 positive ? infinity : -infinity);
}

value translate_shrink(const node& each) {
  const value input = cast(each.input(0), element::f32);
  const double edge = each.real("lambd", 0.5), bias = each.real("bias", 0);
  const value upper = where(combine(binary::greater, input, edge), input - bias, literal(input, 0));
  return cast(where(combine(binary::less, input, -edge), input + bias, upper), each.input(0).type());
}

epilogue gelu_of(const node& each) {
  return each.choice<bool>("approximate", {{"none", false}, {"tanh", true}}) ? gelu_tanh() : gelu();
}

epilogue swish_of(const node& each) {
  const double alpha = each.real("alpha", 1);
  if (alpha == 0 || alpha == 1) return alpha == 0 ? multiply(0.5F) : swish();
  return multiply(alpha) | swish() | divide(alpha);
}

/// These two keep their digits near 0.
value translate_expm1(const node& each) {
  const value input = each.float_input(0);
  return apply(multiply(0.5F) | tenslet::tanh(), input, storage::wide) *
         apply(tenslet::exp() | add(1), input, storage::wide);
}

value translate_log1p(const node& each) {
  const value input = each.model().stored(each.float_input(0), storage::wide);
  return where(combine(binary::less, absolute(input), 0.5),
               apply(tenslet::atanh() | multiply(2), input / (input + 2)),
               apply(add(1) | tenslet::log(), input));
}

operator_table binary_operators() {
  return {
      {"Add", {[](const node& each) {
         return sum_of_quantized(each.input(0), later_input(each, 1, each.input(0)));
       }}},
      {"Sub", of_two(binary::difference)},
      {"Mul", of_two(binary::product)},
      {"Div", of_two(binary::quotient)},
      {"Equal", of_two(binary::equal)},
      {"Less", of_two(binary::less)},
      {"LessOrEqual", of_two(binary::less_equal)},
      {"Greater", of_two(binary::greater)},
      {"GreaterOrEqual", of_two(binary::greater_equal)},
      {"And", of_two(binary::logical_and)},
      {"Or", of_two(binary::logical_or)},
      {"Xor", of_two(binary::logical_xor)},
      {"BitwiseAnd", of_two(binary::bit_and)},
      {"BitwiseOr", of_two(binary::bit_or)},
      {"BitwiseXor", of_two(binary::bit_xor)},
      {"Sum", of_many(binary::sum)},
      {"Min", of_many(binary::minimum)},
      {"Max", of_many(binary::maximum)},
      {"Mean", {rounded_once([](const node& each) {
         return combine_inputs(each, binary::sum) / static_cast<double>(each.input_count());
       })}},
      {"Mod", {[](const node& each) {
         return combine_inputs(each, each.flag("fmod") ? binary::remainder : binary::modulo);
       }}},
      {"BitShift", {[](const node& each) {
         return combine_inputs(each, each.choice<binary>("direction", {{"LEFT", binary::shift_left},
                                                                       {"RIGHT", binary::shift_right}}));
       }}},
      {"Pow", {rounded_once(translate_power)}},
      {"Clip", {translate_clip}},
      {"Where", {[](const node& each) {
         return where(each.input(0), each.input(1), each.input_like(2, each.input(1)));
       }}},
  };
}

operator_table unary_operators() {
  constexpr storage wide = storage::wide;
  return {
      {"Cast",
       {[](const node& each) { return cast(each.input(0), static_cast<element>(each.integer("to"))); }}},
      {"CastLike", {[](const node& each) { return cast(each.input(0), each.input(1).type()); }, {}, {1}}},
      {"Abs", {[](const node& each) { return absolute(each.input(0)); }}},
      {"Neg", {[](const node& each) { return negated(each.input(0)); }}},
      {"Sign", {[](const node& each) { return apply(sign(), each.input(0)); }}},
      {"Not", {[](const node& each) { return combine(binary::equal, each.input(0), 0); }}},
      {"BitwiseNot", {[](const node& each) {
         return combine(binary::bit_xor, each.input(0),
                        cast(filled(each.input(0), element::i64, {}, -1), each.input(0).type()));
       }}},
      {"IsNaN",
       {[](const node& each) { return combine(binary::not_equal, each.float_input(0), each.input(0)); }}},
      {"IsInf", {translate_is_infinite}},
      {"Sqrt", {[](const node& each) { return square_root(each.float_input(0)); }}},
      {"Round", {[](const node& each) { return round_to_even(each.float_input(0)); }}},
      {"Floor", {[](const node& each) { return round_down(each.float_input(0)); }}},
      {"Ceil", function_of_float(tenslet::ceil, [](double x) { return std::ceil(x); })},
      {"Reciprocal", function_of_float(
                         reciprocal, [](double x) { return 1 / x; }, wide)},
      {"Exp", function_of_float(
                  tenslet::exp, [](double x) { return std::exp(x); }, wide)},
      {"Log", function_of_float(tenslet::log, [](double x) { return std::log(x); })},
      {"Sin", function_of_float(tenslet::sin, [](double x) { return std::sin(x); })},
      {"Cos", function_of_float(tenslet::cos, [](double x) { return std::cos(x); })},
      {"Tan", activation(tenslet::tan, wide)},
      {"Asin", activation(tenslet::asin)},
      {"Acos", activation(tenslet::acos)},
      {"Atan", activation(tenslet::atan)},
      {"Sinh", activation(tenslet::sinh, wide)},
      {"Cosh", activation(tenslet::cosh, wide)},
      {"Asinh", activation(tenslet::asinh)},
      {"Acosh", activation(tenslet::acosh)},
      {"Atanh", activation(tenslet::atanh)},
      {"Erf", activation(tenslet::erf)},
      {"Expm1", {rounded_once(translate_expm1)}},
      {"Log1p", {rounded_once(translate_log1p)}},
  };
}

operator_table activation_operators() {
  return {
      {"Relu", {[](const node& each) { return apply(relu(), each.input(0)); }}},
      {"Sigmoid", {[](const node& each) { return gate(logistic(), each.float_input(0)); }}},
      {"Tanh", {[](const node& each) { return gate(tenslet::tanh(), each.float_input(0)); }}},
      {"HardSigmoid", {[](const node& each) {
         return gate(hard_sigmoid(each.real("alpha", 0.2), each.real("beta", 0.5)), each.float_input(0));
       }}},
      {"HardSwish", activation(hswish)},
      {"Softplus", activation(softplus)},
      {"Softsign", activation(softsign)},
      {"Mish", activation(mish)},
      {"LeakyRelu",
       {[](const node& each) { return apply(leaky_relu(each.real("alpha", 0.01)), each.float_input(0)); }}},
      {"Elu", {[](const node& each) { return apply(elu(each.real("alpha", 1)), each.float_input(0)); }}},
      {"Celu", {[](const node& each) { return apply(celu(each.real("alpha", 1)), each.float_input(0)); }}},
      {"Selu", {[](const node& each) {
         return apply(selu(each.real("alpha", 1.6732632), each.real("gamma", 1.050701)), each.float_input(0));
       }}},
      {"Gelu", {[](const node& each) { return apply(gelu_of(each), each.float_input(0)); }}},
      {"GeGLU", {[](const node& each) { return apply(gelu_of(each), each.float_input(0)) * each.input(1); }}},
      {"Swish", {[](const node& each) { return apply(swish_of(each), each.float_input(0)); }}},
      {"SwiGLU",
       {[](const node& each) { return apply(swish_of(each), each.float_input(0)) * each.input(1); }}},
      {"ThresholdedRelu", {[](const node& each) {
         const value input = each.float_input(0);
         return where(combine(binary::greater, input, each.real("alpha", 1)), input, literal(input, 0));
       }}},
      {"PRelu", {translate_prelu}},
      {"Shrink", {translate_shrink}},
  };
}

}  // namespace

operator_table elementwise_operators() {
  operator_table all = binary_operators();
  all.merge(unary_operators());
  all.merge(activation_operators());
  return all;
}

}  // namespace tenslet::onnx_import
