#pragma once

#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include <tenslet/onnx/arithmetic.hpp>
#include <tenslet/onnx/host_arithmetic.hpp>

namespace tenslet::onnx_import {
namespace {

/// The input in a shape that costs no reshape, for an operator that does not care.
value as_stored(value input) {
  return reshape(input, input.is_constant() ? dimensions{1, 1, 1, input.count()} : input.stored_extents());
}

/// Merges the neighbouring axes on which each input either is broadcast or is not.
std::vector<dimensions> merged_axes(const std::vector<dimensions>& shapes, const dimensions& extents) {
  std::vector<dimensions> merged(shapes.size());
  std::vector<bool> last;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] == 1) continue;
    std::vector<bool> spread;
    spread.reserve(shapes.size());
    for (const dimensions& each : shapes) spread.push_back(each[axis] == 1);
    for (std::size_t input = 0; input < shapes.size(); ++input) {
      if (spread != last) merged[input].push_back(1);
      merged[input].back() *= shapes[input][axis];
    }
    last = spread;
  }
  return merged;
}

/// Gives inputs that broadcast to `extents` one rank on the device, with as few reshapes as it can.
std::vector<value> aligned(std::vector<value> inputs, const dimensions& extents) {
  // Of two equal inputs, the later is the one whose producer can take the step.
  const auto weight = [](value each) {
    return std::pair(each.is_constant() ? 0 : each.count(), each.root()->made_in);
  };
  const value main = *std::ranges::max_element(inputs, {}, weight);
  const auto is_whole = [&](value each) { return each.count() == 1 || each.count() == count_of(extents); };
  if (main.count() == count_of(extents) && std::ranges::all_of(inputs, is_whole)) {
    const dimensions stored = as_stored(main).extents();
    for (value& each : inputs)
      each = reshape(each, each.count() == 1 ? dimensions(stored.size(), 1) : stored);
    return inputs;
  }
  std::vector<dimensions> shapes;
  shapes.reserve(inputs.size());
  for (const value each : inputs) shapes.push_back(with_leading_ones(each.extents(), extents.size()));
  if (extents.size() > maximum_rank) shapes = merged_axes(shapes, extents);
  const device_axes where =
      main.rank() == shapes[0].size() ? device_axes::of(main) : device_axes::trailing(shapes[0].size());
  for (std::size_t input = 0; input < inputs.size(); ++input)
    inputs[input] = reshape(inputs[input], where.place(shapes[input]));
  return inputs;
}

/// The function as a step on `input`, if `other` is a constant that a kernel can take as its arguments.
std::optional<epilogue> as_step(binary function, value input, value other, bool other_is_left) {
  if (!is_floating(input.type()) || input.is_constant() || !other.is_constant()) return std::nullopt;
  if (other.count() != 1 && (other.count() != other.extent(1) || other.count() != input.extent(1)))
    return std::nullopt;
  // The graph can move a step in front of a transposition, but a list cannot follow the features there.
  if (other.count() != 1 && input->transposed != nullptr) return std::nullopt;
  const operand numbers = other.values().cast(element::f32).reals();
  if (const auto names = detail::elementwise_definition(function).step_names())
    return detail::one_step(other_is_left ? names->reversed : names->name, {numbers});
  if (function == binary::power && !other_is_left) return pow(numbers);
  return std::nullopt;
}

/// Squares, quotients and powers are where a spelt-out layer leaves the range of f16.
storage storage_of(binary function, value left, value right) {
  const auto is_bounded = [](value each) { return each.is_constant() || each.root()->is_gate; };
  const bool grows = function == binary::power || (function == binary::quotient && !right.is_constant()) ||
                     (function == binary::product && !is_bounded(left) && !is_bounded(right));
  if (grows) return storage::wide;
  const auto absorbs = [](value one, value other) { return one.is_narrow() && other.root()->is_shrunk; };
  return function == binary::sum && (absorbs(left, right) || absorbs(right, left)) ? storage::narrow
                                                                                   : storage::like_inputs;
}

/// Shape arithmetic reduces a few integers, which are not worth a kernel.
std::optional<binary> folding_function(reduction mode, value input) {
  if (!input.is_constant() || input.type() != element::i64 || input.count() == 0 || input.count() > 64)
    return std::nullopt;
  if (mode == reduction::maximum || mode == reduction::minimum)
    return mode == reduction::maximum ? binary::maximum : binary::minimum;
  // `combine` wraps, so what may have to saturate is left to the kernel. This bounds every sum and product.
  double bound = 1;
  for (const double number : input.values().reals()) bound *= std::abs(number) + 1;
  if (bound > 0x1p62 || (mode != reduction::sum && mode != reduction::product)) return std::nullopt;
  return mode == reduction::sum ? binary::sum : binary::product;
}

}  // namespace

value cast(value input, element type) {
  builder& model = input.owner();
  if (type == input.type()) return input;
  if (input.is_constant()) return model.constant(input.values().cast(type));
  if (type == element::boolean) return combine(binary::not_equal, input, 0);
  const value source = as_stored(input);
  if (is_floating(type)) {
    // f32 must keep what the model widened, and the integers that f16 cannot hold.
    const storage kept = type == element::f32 ? storage::wide : storage::narrow;
    return reshape(model.add(reorder(), {source}, {type, kept}), input.extents());
  }
  const auto what = is_floating(input.type())
                        ? convert(overflow::saturate, {.rounding = rounding::toward_zero})
                        : convert(overflow::wrap);
  return reshape(model.add(what, {source}, {type}), input.extents());
}

value saturate(value input, element type) {
  if (input.is_constant()) return cast(round_to_even(input), type);
  return reshape(input.owner().add(reorder(), {as_stored(input)}, {type}), input.extents());
}

value apply(const epilogue& steps, value input, storage kept) {
  if (input.count() == 0) return input;
  return reshape(input.owner().add(reorder({}, steps), {as_stored(input)}, {input.type(), kept}),
                 input.extents());
}

value apply(const float_function& function, value input) {
  if (!input.is_constant()) return apply(function.step(), input, function.kept);
  std::vector<double> numbers = input.values().reals();
  std::ranges::transform(numbers, numbers.begin(), function.on_host);
  return input.owner().constant(array::of_reals(input.type(), input.extents(), numbers));
}

value gate(const epilogue& steps, value input) {
  const value result = apply(steps, input);
  result.root()->is_gate = true;
  return result;
}

value square_root(value input) {
  return apply({tenslet::sqrt, [](double x) { return std::sqrt(x); }, storage::like_inputs}, input);
}

value round_to_even(value input) {
  return apply({round_half_to_even, [](double x) { return std::nearbyint(x); }, storage::like_inputs}, input);
}

value round_down(value input) {
  return apply({tenslet::floor, [](double x) { return std::floor(x); }, storage::like_inputs}, input);
}

value combine(binary function, value left, value right) {
  builder& model = left.owner();
  const dimensions extents = broadcast(left.extents(), right.extents());
  const element type = gives_truth(function) ? element::boolean : left.type();
  if (count_of(extents) == 0) return filled(left, type, extents, 0);
  if (left.is_constant() && right.is_constant())
    return model.constant(
        combined(function, left.values().expanded(extents), right.values().expanded(extents), type));
  if (function == binary::product && left == right && is_floating(type))
    return apply(square(), left, storage::wide);

  const std::vector<value> sides = aligned({left, right}, extents);
  const storage kept = storage_of(function, left, right);
  const value main = sides[left.is_constant() ? 1 : 0], other = sides[left.is_constant() ? 0 : 1];
  const std::optional<epilogue> step = as_step(function, main, other, left.is_constant());
  const value result = step ? model.add(reorder({}, *step), {main},
                                        {type, other.values().is_moderate() ? kept : storage::wide})
                            : model.add(elementwise(function, overflow::wrap), sides, {type, kept});
  result->is_shrunk = function == binary::product && main.is_narrow() && other.is_constant() &&
                      !other.values().is_moderate() && !other.values().is_large();
  return reshape(result, extents);
}

value negated(value input) { return is_floating(input.type()) ? input * -1 : literal(input, 0) - input; }

value absolute(value input) {
  if (is_floating(input.type()))
    return apply({tenslet::abs, [](double x) { return std::abs(x); }, storage::like_inputs}, input);
  return detail::facts_of(device_type(input.type())).is_signed
             ? combine(binary::maximum, input, negated(input))
             : input;
}

value where(value condition, value chosen, value otherwise) {
  builder& model = condition.owner();
  if (condition.type() != element::boolean)
    fail("the condition is ", type_name(condition.type()), ", not BOOL");
  const dimensions extents = broadcast(condition.extents(), broadcast(chosen.extents(), otherwise.extents()));
  if (count_of(extents) == 0) return filled(chosen, chosen.type(), extents, 0);
  const auto in_graph = [&] {
    return reshape(
        model.add(tenslet::where(), aligned({condition, chosen, otherwise}, extents), {chosen.type()}),
        extents);
  };
  if (!chosen.is_constant() || !otherwise.is_constant()) return in_graph();
  if (!condition.is_constant()) {
    if (chosen.count() != 1 || otherwise.count() != 1) return in_graph();
    term*& known = condition->choices[text(type_name(chosen.type()), type_name(otherwise.type()), extents,
                                           chosen.values().bytes(), otherwise.values().bytes())];
    if (known == nullptr) known = in_graph().get();
    return value(known);
  }

  const array flags = condition.values().expanded(extents), first = chosen.values().expanded(extents);
  std::string bytes = otherwise.values().cast(chosen.type()).expanded(extents).bytes();
  const std::size_t width = width_of(chosen.type());
  for (std::size_t index = 0; index < flags.bytes().size(); ++index) {
    if (flags.bytes()[index] != 0) std::memcpy(&bytes[index * width], &first.bytes()[index * width], width);
  }
  return model.constant({chosen.type(), extents, std::move(bytes)});
}

value reduce(reduction mode, value input, const dimensions& axes) {
  if (const std::optional<binary> function = folding_function(mode, input)) {
    for (const std::int64_t each : axes) {
      const auto axis = static_cast<std::size_t>(each);
      value total = part(input, axis, 0, 1);
      for (std::int64_t next = 1; next < input.extent(each); ++next)
        total = combine(*function, total, part(input, axis, next, 1));
      input = total;
    }
    return input;
  }
  // An axis of extent 1 stands in for none, since a square or an absolute value is still taken.
  const value source = axes.empty() ? reshape(input, {input.count(), 1}) : input;
  const device_axes where = device_axes::of(source);
  const bool selects = mode == reduction::maximum || mode == reduction::minimum;
  const value result = input.owner().add(
      tenslet::reduce(mode, {where.axes(axes.empty() ? dimensions{1} : axes)}), {placed(source, where)},
      {input.type(), selects ? storage::like_inputs : storage::wide});
  return reshape(result, axes.empty() ? input.extents() : where.remove(result.extents()));
}

dimensions without_axes(const dimensions& extents, const dimensions& axes) {
  dimensions kept = axes_between(0, extents.size());
  std::erase_if(kept, [&](std::int64_t axis) { return std::ranges::count(axes, axis) != 0; });
  return picked(extents, kept);
}

}  // namespace tenslet::onnx_import
