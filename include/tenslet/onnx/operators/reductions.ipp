// The operators that work along axes: reductions, running sums, softmax, selections and losses.
#pragma once

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/rows.hpp>
#include <tenslet/ops/pool/operator.hpp>
#include <tenslet/ops/rows/argmax.hpp>
#include <tenslet/ops/rows/softmax.hpp>
#include <tenslet/ops/top_k/operator.hpp>

namespace tenslet::onnx_import {
namespace {

/// The root of the sum of squares, rounded down. A device's own root of 25 may be just below 5, so one step
/// of Newton's method refines it in integers, unless the squares pass i64.
value integer_norm(value input, const dimensions& axes) {
  const value estimate = cast(reduce(reduction::l2_norm, cast(input, element::f32), axes), element::i64);
  const value squares = reduce(reduction::sum_of_squares, cast(input, element::i64), axes);
  const value guess = combine(binary::maximum, estimate, 1), near = (guess + squares / guess) / 2;
  const value exact = near - cast(combine(binary::greater, near * near, squares), element::i64);
  const value root = where(combine(binary::less, estimate, 3e9), exact, estimate);
  const double highest = detail::range_of(device_type(input.type()))->highest;
  return cast(combine(binary::minimum, root, highest), input.type());
}

value reduced(reduction mode, value input, const dimensions& axes) {
  if (is_floating(input.type())) {
    // The mean of an image is a global pooling, whose kernels know every layout.
    const bool is_global = input.rank() == 4 && axes == dimensions{2, 3} && input.count() != 0;
    if (mode != reduction::mean || !is_global) return reduce(mode, input, axes);
    return input.owner().add(pool(pooling::average, {.global = true}), {input},
                             {input.type(), storage::wide});
  }
  if (mode == reduction::l2_norm) return integer_norm(input, axes);
  if (mode == reduction::log_sum_exp)
    return cast(reduce(mode, cast(input, element::f32), axes), input.type());
  if (mode != reduction::mean) return reduce(mode, input, axes);
  const value sum = reduce(reduction::sum, cast(input, element::i64), axes);
  return cast(sum / static_cast<double>(count_of(picked(input.extents(), axes))), input.type());
}

value as_asked(const node& each, value result, const dimensions& axes) {
  return each.flag("keepdims", true) ? result : reshape(result, without_axes(result.extents(), axes));
}

onnx_operator reduction_of(reduction mode) {
  return {[=](const node& each) {
            return as_asked(each, reduced(mode, each.input(0), reduced_axes(each)), reduced_axes(each));
          },
          {1}};
}

value translate_log_sum(const node& each) {
  const value sum = reduce(reduction::sum, cast(each.input(0), element::f32), reduced_axes(each));
  return as_asked(each, cast(apply(tenslet::log(), sum), each.input(0).type()), reduced_axes(each));
}

value position_of_extreme(value input, std::size_t axis, bool greatest, bool last) {
  const device_axes where = device_axes::of(input);
  const argmax_parameters parameters{where.axis(axis), last};
  const value found = input.owner().add(greatest ? argmax(parameters) : argmin(parameters),
                                        {placed(input, where)}, {element::i64});
  return reshape(found, where.remove(found.extents()));
}

value translate_argmax(const node& each) {
  const std::size_t axis = each.axis(0, each.input(0).rank());
  return as_asked(
      each, position_of_extreme(each.input(0), axis, each.type() == "ArgMax", each.flag("select_last_index")),
      {static_cast<std::int64_t>(axis)});
}

results translate_top_k(const node& each) {
  const value input = each.input(0);
  const device_axes where = device_axes::of(input);
  const std::int64_t count = each.has("k") ? each.integer("k") : each.constant(1).reshaped({}).integers()[0];
  const auto what = top_k({count, where.axis(each.axis(-1, input.rank())), !each.flag("largest", true)});
  const std::vector<value> found = each.model().add_all(what, {placed(input, where)}, {input.type()});
  const dimensions extents = where.remove(found[0].extents());
  return {reshape(found[0], extents), reshape(cast(found[1], element::i64), extents)};
}

/// Before opset 13, all axes from `axis` on count as one.
value translate_softmax(const node& each) {
  const value input = each.float_input(0);
  const bool flattens = each.opset() < 13;
  const std::size_t axis = each.axis(flattens ? 1 : -1, input.rank());
  const value lines =
      flattens
          ? reshape(input, joined(before(input.extents(), axis), {count_of(from(input.extents(), axis))}))
          : input;
  if (each.type() != "Hardmax")
    return reshape(softmax_along(lines, axis, each.type() == "LogSoftmax"), input.extents());
  const value places = positions(input, lines.extents()[axis], lines.rank() - axis - 1);
  return reshape(
      cast(combine(binary::equal, position_of_extreme(lines, axis, true, false), places), input.type()),
      input.extents());
}

/// Each round doubles the number of terms in every total.
value translate_running_total(const node& each) {
  const value input = each.input(0);
  const binary function = each.type() == "CumSum" ? binary::sum : binary::product;
  const std::size_t axis = axis_position(each.constant(1).reshaped({}).integers()[0], input.rank());
  if (input.count() == 0) return input;
  value totals = each.model().stored(reshape(input, around(input.extents(), axis)), storage::wide);
  const std::int64_t length = totals.extent(1);
  const auto shifted = [&](std::int64_t distance) {
    const value start = expand(filled(input, input.type(), {}, function == binary::sum ? 0 : 1),
                               replaced(totals.extents(), 1, {distance}));
    const value kept = part(totals, 1, each.flag("reverse") ? distance : 0, length - distance);
    return each.flag("reverse") ? concat({kept, start}, 1) : concat({start, kept}, 1);
  };
  if (each.flag("exclusive")) totals = shifted(1);
  for (std::int64_t distance = 1; distance < length; distance *= 2)
    totals = combine(function, totals, shifted(distance));
  return reshape(totals, input.extents());
}

value negative_log_likelihood(const node& each, value logarithms) {
  value labels = each.input(1), counts;
  if (each.has("ignore_index")) {
    counts =
        combine(binary::not_equal, labels, reshape(integer_list(labels, {each.integer("ignore_index")}), {}));
    // An ignored label need not be a class.
    labels = where(counts, labels, literal(labels, 0));
  }
  value losses =
      negated(reshape(take_along_axis(logarithms, unsqueeze(labels, 1), axis_position(1, logarithms.rank())),
                      labels.extents()));
  value weights = each.optional_input(2) ? take(reshape(each.input(2), {logarithms.extent(1)}), labels, 0)
                                         : filled(labels, logarithms.type(), labels.extents(), 1);
  losses = losses * weights;
  if (counts) {
    losses = where(counts, losses, literal(losses, 0));
    weights = where(counts, weights, literal(weights, 0));
  }
  const auto total = [](value all) {
    return reshape(reduce(reduction::sum, reshape(all, {all.count()}), {0}), {});
  };
  const auto mode = each.choice<std::optional<reduction>>(
      "reduction", {{"mean", reduction::mean}, {"sum", reduction::sum}, {"none", std::nullopt}});
  if (!mode) return losses;
  return mode == reduction::sum ? total(losses) : total(losses) / total(weights);
}

results translate_cross_entropy(const node& each) {
  const value logarithms = softmax_along(each.float_input(0), axis_position(1, each.input(0).rank()), true);
  return {negative_log_likelihood(each, logarithms), logarithms};
}

}  // namespace

dimensions reduced_axes(const node& reducer) {
  const dimensions axes = reducer.integers("axes", 1);
  const std::size_t rank = reducer.input(0).rank();
  return axes.empty() && !reducer.flag("noop_with_empty_axes") ? axes_between(0, rank)
                                                               : sorted_axes(axes, rank);
}

value softmax_along(value input, std::size_t axis, bool logarithm) {
  const bool merges = input.rank() > maximum_rank;
  const value lines = merges ? reshape(input, around(input.extents(), axis)) : input;
  const device_axes where = device_axes::of(lines);
  const softmax_parameters along{where.axis(merges ? 1 : axis)};
  const outcome result{input.type(), logarithm ? storage::like_inputs : storage::narrow};
  const value shares =
      input.owner().add(logarithm ? log_softmax(along) : softmax(along), {placed(lines, where)}, result);
  shares->is_gate = !logarithm;
  return reshape(shares, input.extents());
}

operator_table reduction_operators() {
  return {
      {"ReduceSum", reduction_of(reduction::sum)},
      {"ReduceMean", reduction_of(reduction::mean)},
      {"ReduceMax", reduction_of(reduction::maximum)},
      {"ReduceMin", reduction_of(reduction::minimum)},
      {"ReduceProd", reduction_of(reduction::product)},
      {"ReduceSumSquare", reduction_of(reduction::sum_of_squares)},
      {"ReduceL1", reduction_of(reduction::l1_norm)},
      {"ReduceL2", reduction_of(reduction::l2_norm)},
      {"ReduceLogSumExp", reduction_of(reduction::log_sum_exp)},
      {"ReduceLogSum", {translate_log_sum, {1}}},
      {"ArgMax", {translate_argmax}},
      {"ArgMin", {translate_argmax}},
      {"TopK", {translate_top_k, {1}}},
      {"Softmax", {translate_softmax}},
      {"LogSoftmax", {translate_softmax}},
      {"Hardmax", {translate_softmax}},
      {"CumSum", {rounded_once(translate_running_total), {1}}},
      {"CumProd", {rounded_once(translate_running_total), {1}}},
      {"NegativeLogLikelihoodLoss",
       {rounded_once([](const node& each) { return negative_log_likelihood(each, each.float_input(0)); })}},
      {"SoftmaxCrossEntropyLoss", {rounded_once(translate_cross_entropy)}},
  };
}

}  // namespace tenslet::onnx_import
