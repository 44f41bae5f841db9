#pragma once

#include <span>
#include <utility>

#include <tenslet/onnx/arithmetic.hpp>
#include <tenslet/onnx/movement.hpp>
#include <tenslet/ops/arrange/concat.hpp>
#include <tenslet/ops/arrange/crop.hpp>
#include <tenslet/ops/gather/operator.hpp>

namespace tenslet::onnx_import {
namespace {

/// The same movement on fewer axes: those of extent 1 are dropped, and neighbours that stay so are merged.
std::pair<dimensions, dimensions> merged_transposition(const dimensions& extents, const dimensions& order) {
  dimensions firsts, sizes;
  std::size_t next = 0;
  for (const std::int64_t each : order) {
    const auto axis = static_cast<std::size_t>(each);
    if (extents[axis] == 1) continue;
    while (next < axis && extents[next] == 1) ++next;
    if (firsts.empty() || axis != next) {
      firsts.push_back(each);
      sizes.push_back(1);
    }
    sizes.back() *= extents[axis];
    next = axis + 1;
  }
  dimensions merged(firsts.size()), merged_order;
  for (std::size_t run = 0; run < firsts.size(); ++run) {
    merged_order.push_back(
        std::ranges::count_if(firsts, [&](std::int64_t other) { return other < firsts[run]; }));
    merged[static_cast<std::size_t>(merged_order.back())] = sizes[run];
  }
  return {merged, merged_order};
}

value permute_in_graph(value input, const dimensions& order) {
  const device_axes where = device_axes::of(input);
  const shape own = where.axes(axes_between(0, order.size())), sources = where.axes(order);
  shape device_order(axes_between(0, std::max<std::size_t>(order.size(), 4)));
  for (std::size_t axis = 0; axis < order.size(); ++axis)
    device_order[static_cast<std::size_t>(own[axis])] = sources[axis];
  return input.owner().add(permute(device_order), {placed(input, where)}, {input.type()});
}

array concat_on_host(const std::vector<value>& inputs, std::size_t axis, const dimensions& extents) {
  array::require_room(extents);
  const auto rows = static_cast<std::size_t>(count_of(extents) == 0 ? 0 : count_of(before(extents, axis)));
  std::string bytes;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const value each : inputs) {
      const std::size_t length = each.values().bytes().size() / rows;
      bytes.append(each.values().bytes(), row * length, length);
    }
  }
  return {inputs[0].type(), extents, std::move(bytes)};
}

/// The indices are in range.
array take_on_host(const array& input, const array& indices, std::size_t axis, const dimensions& extents) {
  array::require_room(extents);
  if (count_of(extents) == 0) return {input.type(), extents, {}};
  const array whole = input.expanded(replaced(extents, axis, {input.extents()[axis]}));
  const std::int64_t length = input.extents()[axis], inner = count_of(from(extents, axis + 1));
  const std::size_t width = width_of(input.type());
  std::string bytes;
  std::int64_t target = 0;
  for (const std::int64_t index : indices.expanded(extents).integers()) {
    const std::int64_t line = target / inner / extents[axis] * length + (index < 0 ? index + length : index);
    bytes.append(whole.bytes(), static_cast<std::size_t>(line * inner + target++ % inner) * width, width);
  }
  return {input.type(), extents, std::move(bytes)};
}

}  // namespace

value filled(value beside, element type, const dimensions& extents, double number) {
  return beside.owner().constant(array::of_reals(type, {}, {number}).expanded(extents));
}

value literal(value like, double number) {
  return filled(like, is_16_bit_float(like.type()) ? element::f32 : like.type(), {}, number);
}

value integer_list(value beside, const dimensions& numbers) {
  return beside.owner().constant(array::of_integers(element::i64, {std::ssize(numbers)}, numbers));
}

value positions(value beside, std::int64_t count, std::size_t later_axes) {
  array::require_room({count});
  return reshape(integer_list(beside, axes_between(0, static_cast<std::size_t>(count))),
                 joined({count}, dimensions(later_axes, 1)));
}

value reshape(value input, const dimensions& extents) {
  if (count_of(extents) != input.count()) fail("cannot reshape ", input.extents(), " to ", extents);
  if (extents == input.extents()) return input;
  const value root = input.root();
  if (extents == root.extents()) return root;
  term made{.type = input.type(), .extents = extents, .reshaped = root.get()};
  if (input.is_constant()) made.values = input.values().reshaped(extents);
  return input.owner().make(std::move(made));
}

value unsqueeze(value input, std::size_t axis) {
  return reshape(input, joined(before(input.extents(), axis), {1}, from(input.extents(), axis)));
}

value placed(value input, const device_axes& where) { return reshape(input, where.place(input.extents())); }

value transpose(value input, const dimensions& given_order) {
  dimensions order = given_order;
  if (input->transposed != nullptr) {
    order = picked(input->order, order);
    input = value(input->transposed);
  }
  const dimensions extents = picked(input.extents(), order);
  const auto [merged, merged_order] = merged_transposition(input.extents(), order);
  if (input.count() == 0 || merged.size() < 2) return reshape(input, extents);

  const value moved = input.is_constant()           ? input.owner().constant(input.values().strided(
                                                extents, 0, picked(strides_of(input.extents()), order)))
                      : input.rank() > maximum_rank ? permute_in_graph(reshape(input, merged), merged_order)
                                                    : permute_in_graph(input, order);
  // The new term takes ONNX's shape. Its form keeps the device's.
  moved->extents = extents;
  moved->transposed = input.get();
  moved->order = order;
  return moved;
}

value transpose_matrices(value input) {
  dimensions order = axes_between(0, input.rank());
  std::swap(order[axis_position(-1, input.rank())], order[axis_position(-2, input.rank())]);
  return transpose(input, order);
}

value slice(value input, const slicing& cut) {
  builder& model = input.owner();
  if (count_of(cut.extents) == 0) return filled(input, input.type(), cut.extents, 0);
  if (cut.extents == input.extents() && cut.begin == dimensions(input.rank(), 0)) return input;
  if (input.is_constant()) {
    dimensions steps = strides_of(input.extents());
    const std::int64_t first =
        std::inner_product(steps.begin(), steps.end(), cut.begin.begin(), std::int64_t{0});
    std::ranges::transform(steps, cut.step, steps.begin(), std::multiplies{});
    return model.constant(input.values().strided(cut.extents, first, steps));
  }
  const device_axes where = device_axes::of(input);
  const crop_parameters box{shape(where.place(cut.begin, 0)), shape(where.place(cut.extents)),
                            shape(where.place(cut.step))};
  return reshape(model.add(crop(box), {placed(input, where)}, {input.type()}), cut.extents);
}

value part(value input, std::size_t axis, std::int64_t begin, std::int64_t length) {
  const std::int64_t extent = input.extent(static_cast<std::int64_t>(axis));
  if (begin < 0 || length < 0 || begin > extent - length)
    fail("axis ", axis, " of ", input.extents(), " has no ", length, " positions from ", begin, " on");
  const bool merges = input.rank() > maximum_rank;
  const value lines = merges ? reshape(input, around(input.extents(), axis)) : input;
  slicing cut(lines.extents());
  cut.begin[merges ? 1 : axis] = begin;
  cut.extents[merges ? 1 : axis] = length;
  return reshape(slice(lines, cut), replaced(input.extents(), axis, {length}));
}

value concat(std::vector<value> inputs, std::size_t axis) {
  const value first = inputs.at(0);
  dimensions extents = replaced(first.extents(), axis, {0});
  for (const value each : inputs) {
    if (each.type() != first.type())
      fail("it joins ", type_name(first.type()), " and ", type_name(each.type()));
    if (each.rank() != extents.size() || replaced(each.extents(), axis, {extents[axis]}) != extents)
      fail("the shapes ", first.extents(), " and ", each.extents(), " differ on another axis than ", axis);
    extents[axis] += each.extents()[axis];
  }
  if (std::ranges::all_of(inputs, &value::is_constant))
    return first.owner().constant(concat_on_host(inputs, axis, extents));
  std::erase_if(inputs, [](value each) { return each.count() == 0; });
  if (inputs.size() == 1) return inputs[0];
  const device_axes where = device_axes::of(*std::ranges::find(inputs, false, &value::is_constant));
  for (value& each : inputs) each = placed(each, where);
  // A constant that is merely small, such as a class token, is stored as its neighbours are.
  const auto fits = [](value each) {
    return each.is_constant() ? !each.values().is_large() : each.is_narrow();
  };
  const storage kept = std::ranges::all_of(inputs, fits) ? storage::narrow : storage::like_inputs;
  return reshape(first.owner().add(tenslet::concat({.axis = where.axis(axis)}), inputs, {first.type(), kept}),
                 extents);
}

value expand(value input, const dimensions& extents) {
  const dimensions result = broadcast(input.extents(), extents);
  if (count_of(result) == input.count()) return reshape(input, result);
  if (input.is_constant()) return input.owner().constant(input.values().expanded(result));
  // A choice that always takes the input copies every type exactly.
  dimensions new_axes = with_leading_ones(input.extents(), result.size());
  std::ranges::transform(new_axes, result, new_axes.begin(),
                         [](auto own, auto wanted) { return own == 1 ? wanted : 1; });
  return where(filled(input, element::boolean, new_axes, 1), input, input);
}

value pad(value input, const dimensions& begin, const dimensions& end, double fill, pad_mode mode) {
  const auto is_zero = [](std::int64_t entry) { return entry == 0; };
  if (std::ranges::all_of(joined(begin, end), is_zero)) return input;
  const device_axes where = device_axes::of(input);
  const auto what = tenslet::pad({shape(where.place(begin, 0)), shape(where.place(end, 0)), fill, mode});
  const storage kept =
      array::of_reals(element::f64, {}, {fill}).is_moderate() ? storage::like_inputs : storage::wide;
  // The fill is rounded to the type in which the input is stored.
  const value source = kept == storage::wide ? input.owner().stored(input, kept) : input;
  const value result = input.owner().add(what, {placed(source, where)}, {input.type(), kept});
  return reshape(result, where.remove(result.extents()));
}

value take_along_axis(value input, value indices, std::size_t axis) {
  if (indices.type() != element::i32 && indices.type() != element::i64)
    fail("the indices are ", type_name(indices.type()), ", not INT32 or INT64");
  if (indices.rank() != input.rank())
    fail("the data ", input.extents(), " and the indices ", indices.extents(), " differ in rank");
  const dimensions extents = broadcast(replaced(input.extents(), axis, {1}), indices.extents());
  if (indices.is_constant()) {
    const std::int64_t length = input.extents()[axis];
    const dimensions wanted = indices.values().integers();
    for (const std::int64_t index : wanted) {
      if (index < -length || index >= length) fail("the index ", index, " is outside an axis of ", length);
    }
    const auto skips = [](std::int64_t index, std::int64_t next) { return next != index + 1 || next == 0; };
    if (!wanted.empty() && indices.count() == indices.extents()[axis] &&
        std::ranges::adjacent_find(wanted, skips) == wanted.end())
      return part(input, axis, wanted[0] + (wanted[0] < 0 ? length : 0), indices.count());
    if (input.is_constant())
      return input.owner().constant(take_on_host(input.values(), indices.values(), axis, extents));
  }
  if (input.rank() > maximum_rank) {
    input = reshape(expand(input, replaced(extents, axis, {1})),
                    around(replaced(extents, axis, {input.extents()[axis]}), axis));
    indices = reshape(expand(indices, extents), around(extents, std::exchange(axis, 1)));
  }
  const device_axes where = device_axes::of(input);
  return reshape(input.owner().add(gather({.axis = where.axis(axis)}),
                                   {placed(input, where), placed(indices, where)}, {input.type()}),
                 extents);
}

value take(value input, value indices, std::size_t axis) {
  const value list = reshape(indices, replaced(dimensions(input.rank(), 1), axis, {indices.count()}));
  return reshape(take_along_axis(input, list, axis), replaced(input.extents(), axis, indices.extents()));
}

}  // namespace tenslet::onnx_import
