// The operators that make constants, or change only a shape.
#pragma once

#include <cmath>

#include <tenslet/onnx/operators.hpp>

namespace tenslet::onnx_import {
namespace {

array attribute_as_tensor(const node& each) {
  if (const std::optional<array>& tensor = each["value"].tensor) return *tensor;
  if (each.has("value_int")) return array::of_integers(element::i64, {}, {each.integer("value_int")});
  if (each.has("value_float")) return array::of_reals(element::f32, {}, {each.real("value_float", 0)});
  const dimensions& integers = each["value_ints"].integers;
  const std::vector<double>& reals = each["value_floats"].reals;
  if (each.has("value_ints")) return array::of_integers(element::i64, {std::ssize(integers)}, integers);
  if (each.has("value_floats")) return array::of_reals(element::f32, {std::ssize(reals)}, reals);
  fail("tenslet lacks strings and sparse tensors");
}

value translate_constant_of_shape(const node& each) {
  const array fill = each.has("value") ? attribute_as_tensor(each) : array::of_reals(element::f32, {}, {0});
  return each.model().constant(fill.reshaped({}).expanded(each.constant(0).integers()));
}

value translate_shape(const node& each) {
  const dimensions& extents = each.input(0).extents();
  const auto position = [&](std::int64_t axis) {
    return static_cast<std::size_t>(std::max<std::int64_t>(axis < 0 ? axis + std::ssize(extents) : axis, 0));
  };
  return integer_list(each.input(0), from(before(extents, position(each.integer("end", std::ssize(extents)))),
                                          position(each.integer("start", 0))));
}

value translate_range(const node& each) {
  const value start = reshape(each.input(0), {}), step = reshape(each.input(2), {});
  const element type = is_floating(start.type()) ? element::f64 : element::i64;
  const double span = (cast(each.input(1), type) - cast(start, type)).values().scalar();
  const double count = std::max(std::ceil(span / step.values().scalar()), 0.0);
  if (step.values().scalar() == 0 || !(count < 0x1p34)) fail("the range does not end");
  return cast(cast(positions(start, static_cast<std::int64_t>(count)), type) * step + start, start.type());
}

value translate_eye(const node& each) {
  const value input = each.input(0);
  if (input.rank() != 2) fail("the input ", input.extents(), " is not a matrix");
  const value offsets = positions(input, input.extent(1)) - positions(input, input.extent(0), 1);
  return cast(combine(binary::equal, offsets, integer_list(input, {each.integer("k", 0)})),
              each.type_named("dtype", input.type()));
}

value translate_reshape(const node& each) {
  const value input = each.input(0);
  const dimensions wanted = each.integers("shape", 1);
  dimensions extents = wanted;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] == 0 && !each.flag("allowzero"))
      extents[axis] = input.extent(static_cast<std::int64_t>(axis));
  }
  if (const auto inferred = std::ranges::find(extents, -1); inferred != extents.end()) {
    *inferred = 1;
    *inferred = input.count() / std::max<std::int64_t>(count_of(extents), 1);
  }
  if (count_of(extents) != input.count()) fail("cannot reshape ", input.extents(), " to ", wanted);
  return reshape(input, extents);
}

value translate_flatten(const node& each) {
  const value input = each.input(0);
  const bool is_end = each.integer("axis", 1) == std::ssize(input.extents());
  const std::size_t axis = is_end ? input.rank() : each.axis(1, input.rank());
  return reshape(input, {count_of(before(input.extents(), axis)), count_of(from(input.extents(), axis))});
}

value translate_squeeze(const node& each) {
  const value input = each.input(0);
  const dimensions axes = sorted_axes(each.integers("axes", 1), input.rank());
  if (count_of(picked(input.extents(), axes)) != 1)
    fail("the axes ", axes, " of ", input.extents(), " cannot be squeezed");
  dimensions extents = without_axes(input.extents(), axes);
  if (axes.empty()) std::erase(extents, 1);
  return reshape(input, extents);
}

value translate_unsqueeze(const node& each) {
  value result = each.input(0);
  const dimensions axes = each.integers("axes", 1);
  for (const std::int64_t axis : sorted_axes(axes, result.rank() + axes.size()))
    result = unsqueeze(result, static_cast<std::size_t>(axis));
  return result;
}

results translate_dropout(const node& each) {
  if (each.optional_input(2) && each.constant(2).scalar() != 0) fail("tenslet lacks training mode");
  const value input = each.input(0);
  if (!each.is_read(1)) return input;
  return {input, filled(input, each.opset() < 10 ? input.type() : element::boolean, input.extents(), 1)};
}

}  // namespace

operator_table shape_operators() {
  return {
      {"Constant", {[](const node& each) { return each.model().given(attribute_as_tensor(each)); }}},
      {"ConstantOfShape", {translate_constant_of_shape, {0}}},
      {"Shape", {translate_shape, {}, {0}}},
      {"Size",
       {[](const node& each) { return reshape(integer_list(each.input(0), {each.input(0).count()}), {}); },
        {},
        {0}}},
      {"Range", {translate_range, {0, 1, 2}}},
      {"EyeLike", {translate_eye, {}, {0}}},
      {"Identity", {[](const node& each) { return each.input(0); }}},
      {"Dropout", {translate_dropout, {2}, {1}}},
      {"Reshape", {translate_reshape, {1}}},
      {"Flatten", {translate_flatten}},
      {"Squeeze", {translate_squeeze, {1}}},
      {"Unsqueeze", {translate_unsqueeze, {1}}},
  };
}

}  // namespace tenslet::onnx_import
