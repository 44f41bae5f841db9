// Resize, and Upsample, which it replaced.
#pragma once

#include <cmath>
#include <span>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/ops/resample/operator.hpp>

namespace tenslet::onnx_import {
namespace {

/// What Resize does to one axis.
struct axis_resize {
  std::int64_t input = 1;
  std::int64_t output = 1;
  /// 0 where the ratio is that of the extents.
  double scale = 0;
  double region_begin = 0;
  double region_end = 1;

  bool changes() const {
    return input != output || (scale != 0 && scale != 1) || region_begin != 0 || region_end != 1;
  }
  /// Every element is repeated equally often. No rounding in f32 can then move a neighbour.
  bool is_repetition() const {
    return input != 0 && output % input == 0 &&
           (scale == 0 || scale * static_cast<double>(input) == static_cast<double>(output));
  }
};

/// Before opset 11 there was one rule for coordinates, and one for neighbours.
resample_parameters sampling_of(const node& each) {
  using enum coordinates;
  if (each.opset() < 11) return {.coordinates = asymmetric, .nearest_rule = nearest_rule::simple};
  return {
      .coordinates = each.choice<coordinates>("coordinate_transformation_mode",
                                              {{"half_pixel", half_pixel},
                                               {"half_pixel_symmetric", half_pixel_symmetric},
                                               {"pytorch_half_pixel", pytorch_half_pixel},
                                               {"align_corners", align_corners},
                                               {"asymmetric", asymmetric},
                                               {"tf_half_pixel_for_nn", tf_half_pixel_for_nn},
                                               {"tf_crop_and_resize", tf_crop_and_resize}}),
      .nearest_rule =
          each.choice<nearest_rule>("nearest_mode", {{"round_prefer_floor", nearest_rule::round_prefer_floor},
                                                     {"round_prefer_ceil", nearest_rule::round_prefer_ceil},
                                                     {"floor", nearest_rule::floor},
                                                     {"ceil", nearest_rule::ceil}}),
      .antialias = each.flag("antialias"),
      .exclude_outside = each.flag("exclude_outside"),
      .cubic_coefficient = static_cast<float>(each.real("cubic_coeff_a", -0.75)),
      .fill = static_cast<float>(each.real("extrapolation_value", 0)),
  };
}

std::vector<double> scales_of(const node& each) {
  const value given = each.optional_input(each.opset() < 11 ? 1 : 2);
  return given ? given.values().reals() : each["scales"].reals;
}

/// One scale for all listed axes, which makes none larger, or none smaller, than its size.
void keep_aspect_ratio(const node& each, std::span<axis_resize* const> listed) {
  const int sign =
      each.choice<int>("keep_aspect_ratio_policy", {{"stretch", 0}, {"not_larger", -1}, {"not_smaller", 1}});
  if (sign == 0) return;
  double scale = 0;
  for (const axis_resize* axis : listed) {
    const double own =
        static_cast<double>(axis->output) / static_cast<double>(std::max<std::int64_t>(axis->input, 1));
    if (axis == listed.front() || (own - scale) * sign > 0) scale = own;
  }
  for (axis_resize* axis : listed) {
    axis->scale = scale;
    // ONNX Runtime's product is in f32, which decides a tie.
    axis->output = std::llround(static_cast<float>(scale) * static_cast<float>(axis->input));
  }
}

void apply_scale(axis_resize& axis, double scale) {
  // The product is in f32, as the exporters that chose the scale took it.
  const float extent = static_cast<float>(axis.input) * static_cast<float>(scale);
  if (!(scale > 0 && extent < 0x1p34F)) fail("the scale ", static_cast<float>(scale), " is out of range");
  axis.scale = scale;
  axis.output = scale == 1 ? axis.input : static_cast<std::int64_t>(extent);
}

std::vector<axis_resize> resizes_of(const node& each, const dimensions& input, bool crops) {
  std::vector<axis_resize> all;
  for (const std::int64_t extent : input) all.push_back({extent, extent});
  std::vector<axis_resize*> listed;
  for (const std::int64_t axis : each.has("axes") ? each.integers("axes") : axes_between(0, all.size()))
    listed.push_back(&all[axis_position(axis, all.size())]);

  const dimensions sizes = each.integers("sizes", 3);
  const std::vector<double> scales = scales_of(each),
                            region = crops ? each.constant(1).reals() : std::vector<double>{};
  if ((sizes.empty() ? scales.size() : sizes.size()) != listed.size() ||
      (crops && region.size() != 2 * listed.size()))
    fail("its sizes, scales or region do not suit ", listed.size(), " axes");
  count_of(sizes);
  for (std::size_t entry = 0; entry < listed.size(); ++entry) {
    if (sizes.empty()) {
      apply_scale(*listed[entry], scales[entry]);
    } else {
      listed[entry]->output = sizes[entry];
    }
    if (!crops) continue;
    listed[entry]->region_begin = region[entry];
    listed[entry]->region_end = region[entry + listed.size()];
  }
  if (!sizes.empty()) keep_aspect_ratio(each, listed);
  return all;
}

/// The neighbours that ONNX Runtime picks. It works in f32, where 1 / 0.2 is 5; exact arithmetic on the
/// scale's f32 value gives a little less.
dimensions neighbours(const axis_resize& axis, const resample_parameters& rules) {
  const auto input = static_cast<float>(axis.input), output = static_cast<float>(axis.output);
  const float scale = axis.scale != 0 ? static_cast<float>(axis.scale) : output / input;
  const auto source_of = [&](float target) {
    using enum coordinates;
    const coordinates rule = rules.coordinates.value_or(half_pixel);
    if (rule == asymmetric || rule == tf_half_pixel_for_nn)
      return (rule == asymmetric ? target : target + 0.5F) / scale;
    if (axis.output == 1 && (rule == align_corners || rule == pytorch_half_pixel)) return 0.0F;
    if (rule == align_corners) return target * (input - 1) / (output - 1);
    if (rule != half_pixel_symmetric) return (target + 0.5F) / scale - 0.5F;
    const double offset = input / 2 * (1 - output / (scale * input));
    return static_cast<float>(offset + (target + 0.5) / scale - 0.5);
  };
  const auto rounded = [&](float source) {
    using enum nearest_rule;
    const nearest_rule rule = rules.nearest_rule == simple ? (scale < 1 ? ceil : floor) : rules.nearest_rule;
    if (rule == floor || rule == ceil) return rule == floor ? std::floor(source) : std::ceil(source);
    const bool is_tie = std::abs(source - std::floor(source) - 0.5F) <= 1e-6F;
    return is_tie ? std::floor(source) + (rule == round_prefer_ceil ? 1.0F : 0.0F) : std::round(source);
  };
  array::require_room({axis.output});
  if (axis.input == 0 && axis.output != 0) fail("an empty axis cannot grow");
  dimensions picks = axes_between(0, static_cast<std::size_t>(axis.output));
  for (std::int64_t& each : picks)
    each =
        static_cast<std::int64_t>(std::clamp(rounded(source_of(static_cast<float>(each))), 0.0F, input - 1));
  return picks;
}

/// Resizes the last one to three axes of an input of 3 to 5.
value resize_last_axes(resample_mode mode, resample_parameters parameters, value input,
                       std::span<const axis_resize> axes) {
  const bool by_scales = std::ranges::any_of(axes, [](const axis_resize& axis) { return axis.scale != 0; });
  dimensions extents = before(input.extents(), input.rank() - axes.size());
  for (const axis_resize& axis : axes) {
    extents.push_back(axis.output);
    parameters.sizes.push_back(axis.output);
    if (by_scales) parameters.scales.push_back(axis.scale != 0 ? axis.scale : 1);
    if (parameters.coordinates != coordinates::tf_crop_and_resize) continue;
    parameters.region_begin.push_back(axis.region_begin);
    parameters.region_end.push_back(axis.region_end);
  }
  const device_axes where = device_axes::leading(input.rank());
  return reshape(input.owner().add(resample(mode, parameters), {placed(input, where)},
                                   {input.type(), storage::like_inputs, shape(where.place(extents))}),
                 extents);
}

value translate_resize(const node& each) {
  const auto mode = each.choice<resample_mode>("mode", {{"nearest", resample_mode::nearest},
                                                        {"linear", resample_mode::linear},
                                                        {"bilinear", resample_mode::linear},
                                                        {"cubic", resample_mode::cubic}});
  resample_parameters parameters = sampling_of(each);
  const bool crops = parameters.coordinates == coordinates::tf_crop_and_resize,
             is_nearest = mode == resample_mode::nearest;
  if (is_nearest) parameters.antialias = false;
  const value input = each.input(0);
  const std::vector<axis_resize> all = resizes_of(each, input.extents(), crops);
  const auto first = std::ranges::find_if(all, &axis_resize::changes);
  // ONNX Runtime and PyTorch ignore scales that leave the shape as it is.
  const bool keeps_shape =
      std::ranges::all_of(all, [](const axis_resize& axis) { return axis.input == axis.output; });
  if (first == all.end() || (keeps_shape && !crops)) return input;
  const bool by_neighbours = is_nearest && !crops;
  if (first - all.begin() >= 2 && all.size() <= 5 &&
      (!by_neighbours || std::ranges::all_of(all, &axis_resize::is_repetition)))
    return resize_last_axes(mode, parameters, input, {first, all.end()});

  // One axis at a time, as for a channels-last model. Integers are rounded only at the end.
  const bool in_floats = !is_nearest && !is_floating(input.type());
  value result = in_floats ? cast(input, element::f32) : input;
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    if (!all[axis].changes()) continue;
    if (by_neighbours) {
      result = take(result, integer_list(input, neighbours(all[axis], parameters)), axis);
      continue;
    }
    const value lines = transpose_matrices(reshape(result, around(result.extents(), axis)));
    result = reshape(transpose_matrices(resize_last_axes(mode, parameters, lines, {&all[axis], 1})),
                     replaced(result.extents(), axis, {all[axis].output}));
  }
  return in_floats ? saturate(result, input.type()) : result;
}

}  // namespace

operator_table resize_operators() {
  return {{"Resize", {translate_resize, {1, 2, 3}}}, {"Upsample", {translate_resize, {1}}}};
}

}  // namespace tenslet::onnx_import
