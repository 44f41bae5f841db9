// The normalisations. Their scales and biases are ordinary products and sums, which the graph fuses.
#pragma once

#include <limits>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/rows.hpp>
#include <tenslet/ops/pool/operator.hpp>

namespace tenslet::onnx_import {
namespace {

value normalized(normalization mode, value input, const device_axes& where,
                 const normalize_parameters& parameters) {
  return reshape(
      input.owner().add(normalize(mode, parameters), {placed(input, where)}, {input.type(), storage::narrow}),
      input.extents());
}

/// A list with an entry for each feature, shaped to broadcast.
value per_feature(value list, value input) {
  if (input.rank() < 2 || list.rank() != 1) return list;
  return reshape(list, joined({input.extent(1)}, dimensions(input.rank() - 2, 1)));
}

value scale_and_shift(value input, value scale, value bias) {
  const value result = bias ? input * scale + bias : input * scale;
  if (result.extents() != input.extents()) fail("its scale or bias does not broadcast to ", input.extents());
  return result;
}

value translate_batch_normalization(const node& each) {
  if (each.output_count() > 1) fail("tenslet lacks training mode");
  const value input = each.float_input(0);
  bool all_constant = true;
  for (std::size_t number = 1; number < 5; ++number)
    all_constant = all_constant && each.input(number).is_constant();
  const auto statistic = [&](std::size_t number) {
    return cast(each.input(number), all_constant ? element::f64 : element::f32);
  };
  const value slope = statistic(1) / square_root(statistic(4) + each.real("epsilon", 1e-5));
  const value intercept = statistic(2) - statistic(3) * slope;
  return scale_and_shift(input, per_feature(cast(slope, element::f32), input),
                         per_feature(cast(intercept, element::f32), input));
}

results translate_layer_normalization(const node& each) {
  const value input = each.float_input(0);
  const dimensions axes = axes_between(each.axis(-1, input.rank()), input.rank());
  const double epsilon = each.real("epsilon", 1e-5);
  const value result = scale_and_shift(normalize_axes(normalization::layer, input, axes, epsilon),
                                       each.input(1), each.optional_input(2));
  if (!each.is_read(1) && !each.is_read(2)) return result;
  const value wide = cast(input, element::f32), mean = reduce(reduction::mean, wide, axes),
              centred = wide - mean;
  const element type = each.type_named("stash_type", element::f32);
  return {
      result, cast(mean, type),
      cast(literal(wide, 1) / square_root(reduce(reduction::mean, centred * centred, axes) + epsilon), type)};
}

value translate_rms_normalization(const node& each) {
  const value input = each.float_input(0), scale = each.float_input(1);
  const dimensions axes = axes_between(each.axis(-1, input.rank()), input.rank());
  return cast(
      scale_and_shift(normalize_axes(normalization::rms, input, axes, each.real("epsilon", 1e-5)), scale, {}),
      scale.type());
}

value translate_group_normalization(const node& each) {
  const value input = each.float_input(0);
  const std::int64_t features = input.extent(1), groups = each.integer("num_groups", features);
  const value result = normalize_groups(input, groups, each.real("epsilon", 1e-5));
  // In opset 18, a group has one scale and one bias.
  const auto spread = [&](value list) {
    if (list.count() != features) list = expand(reshape(list, {groups, 1}), {groups, features / groups});
    return per_feature(reshape(list, {features}), input);
  };
  return scale_and_shift(result, spread(each.input(1)), spread(each.input(2)));
}

/// A line of zeros stays so.
value translate_lp_normalization(const node& each) {
  const value input = each.float_input(0);
  const dimensions axis{static_cast<std::int64_t>(each.axis(-1, input.rank()))};
  const std::int64_t power = each.integer("p", 2);
  constexpr double least = std::numeric_limits<float>::min();
  if (power == 2) return normalize_axes(normalization::l2, input, axis, least);
  if (power != 1) fail("p is 1 or 2, not ", power);
  return input / combine(binary::maximum, reduce(reduction::l1_norm, input, axis), least);
}

value translate_mean_variance_normalization(const node& each) {
  const value input = each.model().stored(each.float_input(0), storage::wide);
  dimensions axes = sorted_axes(each.has("axes") ? each.integers("axes") : dimensions{0, 2, 3}, input.rank());
  if (axes.empty()) axes = axes_between(0, input.rank());
  const value centred = input - reduce(reduction::mean, input, axes);
  return centred /
         (square_root(reduce(reduction::mean, centred * centred, axes)) + each.real("epsilon", 1e-9));
}

/// The window over the features is a pooling, with the features as its rows.
value translate_local_response(const node& each) {
  const value input = each.float_input(0);
  const std::int64_t size = each.integer("size");
  if (size < 1) fail("the size ", size, " is not positive");
  const value squares =
      unsqueeze(reshape(input * input, around(input.extents(), axis_position(1, input.rank()))), 1);
  const auto window = pool(
      pooling::average,
      {.window = {size, 1}, .stride = {1, 1}, .pad_begin = {(size - 1) / 2, 0}, .pad_end = {size / 2, 0}});
  const value means = reshape(each.model().add(window, {squares}, {input.type()}), input.extents());
  return input * combine(binary::power, means * each.real("alpha", 1e-4) + each.real("bias", 1),
                         -each.real("beta", 0.75));
}

}  // namespace

value normalize_axes(normalization mode, value input, const dimensions& axes, double epsilon) {
  const device_axes where = device_axes::of(input);
  return normalized(mode, input, where, {.axes = where.axes(axes), .epsilon = static_cast<float>(epsilon)});
}

value normalize_groups(value input, std::int64_t groups, double epsilon) {
  return normalized(normalization::group, input, device_axes::leading(input.rank()),
                    {.groups = groups, .epsilon = static_cast<float>(epsilon)});
}

operator_table normalization_operators() {
  return {
      {"BatchNormalization", {rounded_once(translate_batch_normalization)}},
      {"LayerNormalization", {translate_layer_normalization}},
      {"RMSNormalization", {translate_rms_normalization}},
      {"GroupNormalization", {translate_group_normalization}},
      {"InstanceNormalization", {translate_group_normalization}},
      {"LpNormalization", {rounded_once(translate_lp_normalization)}},
      {"MeanVarianceNormalization", {rounded_once(translate_mean_variance_normalization)}},
      {"LRN", {rounded_once(translate_local_response)}},
  };
}

}  // namespace tenslet::onnx_import
