// Operators that work element by element, and Softmax.
#include <cmath>
#include <limits>

#include "folding.hpp"
#include "importer.hpp"

namespace onnx_import {
namespace {

using tenslet::binary;
using tenslet::epilogue;

/// Steps that can give fractions work in f32, which holds every integer of up to 16 bits.
bool fits_epilogue(int type) { return is_floating(type) || tenslet::size_of(device_type(type)) <= 2; }

void activate(importer& model, const node_view& node, const epilogue& steps) {
  const flow input = model.input(node, 0);
  if (!fits_epilogue(input.type)) fail("the type ", type_name(input.type), " is not supported");
  model.define(node, model.apply(steps, input));
}

template <epilogue (*Step)()>
void translate_step(importer& model, const node_view& node) {
  activate(model, node, Step());
}

flow combine(importer& model, binary function, const flow& left, const flow& right) {
  if (left.type != right.type)
    fail("the inputs are of types ", type_name(left.type), " and ", type_name(right.type));
  const dimensions extents = broadcast(left.extents, right.extents);
  const auto aligned = [&](const flow& input) {
    dimensions longer = input.extents;
    longer.insert(longer.begin(), extents.size() - input.rank(), 1);
    return model.reshape(input, longer);
  };
  // ONNX's integers wrap.
  using tenslet::detail::elementwise_operator;
  const auto policy = is_floating(left.type) ? tenslet::overflow::saturate : tenslet::overflow::wrap;
  return model.add(tenslet::operation(elementwise_operator(function, policy), {}),
                   {aligned(left), aligned(right)}, extents);
}

/// Before opset 7, `axis` said where the second input's dimensions start.
dimensions second_extents(const node_view& node, dimensions extents, std::size_t rank) {
  if (node.opset() < 7 && node.attribute("axis") != nullptr) {
    extents.resize(std::max(extents.size(), rank - axis_position(node.integer("axis"), rank)), 1);
  }
  return extents;
}

template <binary Function, epilogue (*Step)(const tenslet::operand&)>
void translate_binary(importer& model, const node_view& node) {
  const bool commutes = Function != binary::difference && Function != binary::quotient;
  const int first = commutes && node.inputs() > 1 && node.opset() >= 7 && model.is_constant(node, 0) ? 1 : 0;
  flow result = model.input(node, first);
  for (int number = 0; number < node.inputs(); ++number) {
    if (number == first) continue;
    const dimensions extents = second_extents(node, model.shape_of(node, number).extents, result.rank());
    if (is_floating(result.type) && model.is_constant(node, number) &&
        broadcast(extents, result.extents) == result.extents) {
      result =
          model.apply(Step(model.operand(node.constant(number).reshaped(extents), result.extents)), result);
    } else {
      result = combine(model, Function, result, model.reshape(model.input(node, number), extents));
    }
  }
  model.define(node, result);
}

void translate_clip(importer& model, const node_view& node) {
  flow result = model.input(node, 0);
  if (fits_epilogue(result.type)) {
    const auto bound = [&](std::string_view name, int number, float none) {
      return node.has_input(number) ? static_cast<float>(node.constant(number).scalar())
                                    : node.real(name, none);
    };
    constexpr float infinity = std::numeric_limits<float>::infinity();
    return activate(model, node, tenslet::clamp(bound("min", 1, -infinity), bound("max", 2, infinity)));
  }
  if (node.has_input(1)) result = combine(model, binary::maximum, result, model.input(node, 1));
  if (node.has_input(2)) result = combine(model, binary::minimum, result, model.input(node, 2));
  model.define(node, result);
}

/// One number for each feature, shaped to broadcast.
array per_feature(const array& values, const flow& input) {
  if (input.rank() < 2) return values;
  dimensions extents(input.rank() - 1, 1);
  extents[0] = input.extents[1];
  return values.reshaped(extents);
}

void translate_prelu(importer& model, const node_view& node) {
  const flow input = model.input(node, 0);
  const array& slope = node.constant(1);
  const bool by_feature = node.opset() < 7 && slope.extents().size() == 1 && slope.size() > 1;
  activate(model, node,
           tenslet::leaky_relu(model.operand(by_feature ? per_feature(slope, input) : slope, input.extents)));
}

void translate_gelu(importer& model, const node_view& node) {
  if (node.words("approximate", "none") == "none") return activate(model, node, tenslet::gelu());
  // x * (1 + tanh(u)) / 2 is x * logistic(2u), with u = sqrt(2 / pi) * x * (1 + 0.044715 * x^2).
  constexpr float twice_root = 1.5957691F;
  const flow input = model.input(node, 0);
  const flow factor =
      model.apply(tenslet::square() | tenslet::affine(0.044715F * twice_root, twice_root), input);
  const flow gate = model.apply(tenslet::logistic(), combine(model, binary::product, factor, input));
  model.define(node, combine(model, binary::product, gate, input));
}

void translate_batch_normalization(importer& model, const node_view& node) {
  if (node.integer("training_mode", 0) != 0 || node.has_output(1)) fail("training mode is not supported");
  const flow input = model.input(node, 0);
  const auto statistic = [&](int number) {
    const array values = node.constant(number).cast(onnx::TensorProto::DOUBLE);
    if (values.extents() != node.constant(1).extents())
      fail("the scale, bias, mean and variance differ in shape");
    return values.extents().size() == 1 ? per_feature(values, input) : values;
  };
  array slope = statistic(1), intercept = statistic(2);
  const array mean = statistic(3), variance = statistic(4);
  for (std::size_t index = 0; index < slope.size(); ++index) {
    slope.set(index, slope.at(index) / std::sqrt(variance.at(index) + node.real("epsilon", 1e-5F)));
    intercept.set(index, intercept.at(index) - mean.at(index) * slope.at(index));
  }
  const auto operand = [&](const array& values) {
    return model.operand(values.cast(onnx::TensorProto::FLOAT), input.extents);
  };
  activate(model, node, tenslet::affine(operand(slope), operand(intercept)));
}

flow cast(importer& model, const flow& input, int type) {
  if (type == input.type) return input;
  if (is_floating(type)) return model.apply({}, input, type);
  if (!is_floating(input.type))
    return model.add(tenslet::convert(tenslet::overflow::wrap), {input}, input.extents, type);
  return model.add(
      tenslet::convert(tenslet::overflow::saturate, {.rounding = tenslet::rounding::toward_zero}), {input},
      input.extents, type);
}

void translate_cast(importer& model, const node_view& node) {
  const int type =
      node.type() == "Cast" ? static_cast<int>(node.integer("to")) : model.shape_of(node, 1).type;
  model.define(node, cast(model, model.input(node, 0), type));
}

void translate_quantization(importer& model, const node_view& node) {
  const flow input = model.input(node, 0);
  const auto operand = [&](int number) {
    if (number == 2 && !node.has_input(2)) return tenslet::operand(0);
    return model.operand(quantization_operand(node, number, input.extents), input.extents);
  };
  if (node.type() == "QuantizeLinear") {
    return model.define(node,
                        model.apply(tenslet::quantize(operand(1), operand(2)), input, quantized_type(node)));
  }
  const auto type = static_cast<int>(node.integer("output_dtype", 0));
  model.define(node, model.apply(tenslet::dequantize(operand(1), operand(2)), input,
                                 type != 0 ? type : node.constant(1).type()));
}

/// Before opset 13, all axes from `axis` on count as one.
void translate_softmax(importer& model, const node_view& node) {
  const flow input = model.input(node, 0);
  const bool flattens = node.opset() < 13;
  const std::size_t axis = axis_position(node.integer("axis", flattens ? 1 : -1), input.rank());
  dimensions extents = input.extents;
  if (flattens) {
    extents[axis] = element_count({extents.begin() + static_cast<std::ptrdiff_t>(axis), extents.end()});
    extents.resize(axis + 1);
  }
  const auto along = static_cast<std::int64_t>(device_axis(axis, extents.size()));
  const flow result = model.add(tenslet::softmax({.axis = along}), {model.reshape(input, extents)}, extents);
  model.define(node, model.reshape(result, input.extents));
}

}  // namespace

translator_table arithmetic_translators() {
  using namespace tenslet;
  return {
      {"Add", translate_binary<binary::sum, add>},
      {"Sum", translate_binary<binary::sum, add>},
      {"Sub", translate_binary<binary::difference, subtract>},
      {"Mul", translate_binary<binary::product, multiply>},
      {"Div", translate_binary<binary::quotient, divide>},
      {"Min", translate_binary<binary::minimum, min>},
      {"Max", translate_binary<binary::maximum, max>},
      {"Relu", translate_step<relu>},
      {"Sigmoid", translate_step<logistic>},
      {"Tanh", translate_step<tenslet::tanh>},
      {"HardSwish", translate_step<hswish>},
      {"Softplus", translate_step<softplus>},
      {"Softsign", translate_step<softsign>},
      {"Mish", translate_step<mish>},
      {"Abs", translate_step<tenslet::abs>},
      {"Neg", translate_step<negative>},
      {"Sign", translate_step<sign>},
      {"Reciprocal", translate_step<reciprocal>},
      {"Sqrt", translate_step<tenslet::sqrt>},
      {"Exp", translate_step<tenslet::exp>},
      {"Log", translate_step<tenslet::log>},
      {"Erf", translate_step<tenslet::erf>},
      {"Floor", translate_step<tenslet::floor>},
      {"Ceil", translate_step<tenslet::ceil>},
      {"Round", translate_step<round_half_to_even>},
      {"Sin", translate_step<tenslet::sin>},
      {"Cos", translate_step<tenslet::cos>},
      {"LeakyRelu",
       [](importer& model, const node_view& node) {
         activate(model, node, leaky_relu(node.real("alpha", 0.01F)));
       }},
      {"Elu",
       [](importer& model, const node_view& node) { activate(model, node, elu(node.real("alpha", 1))); }},
      {"Celu",
       [](importer& model, const node_view& node) {
         activate(model, node, divide(node.real("alpha", 1)) | elu() | multiply(node.real("alpha", 1)));
       }},
      {"Selu",
       [](importer& model, const node_view& node) {
         activate(model, node, selu(node.real("alpha", 1.6732632F), node.real("gamma", 1.050701F)));
       }},
      {"HardSigmoid",
       [](importer& model, const node_view& node) {
         activate(model, node, hard_sigmoid(node.real("alpha", 0.2F), node.real("beta", 0.5F)));
       }},
      {"Swish",
       [](importer& model, const node_view& node) {
         const float alpha = node.real("alpha", 1);
         activate(model, node, alpha == 0 ? multiply(0.5F) : multiply(alpha) | swish() | divide(alpha));
       }},
      {"Pow",
       [](importer& model, const node_view& node) {
         const flow base = model.input(node, 0);
         if (!is_floating(base.type)) fail("the type ", type_name(base.type), " is not supported");
         activate(model, node, tenslet::pow(model.operand(node.constant(1), base.extents)));
       }},
      {"PRelu", translate_prelu},
      {"Gelu", translate_gelu},
      {"Clip", translate_clip},
      {"BatchNormalization", translate_batch_normalization},
      {"Cast", translate_cast},
      {"CastLike", translate_cast},
      {"QuantizeLinear", translate_quantization},
      {"DequantizeLinear", translate_quantization},
      {"Softmax", translate_softmax},
  };
}

}  // namespace onnx_import
