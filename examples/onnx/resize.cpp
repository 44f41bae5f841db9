// Resize, and Upsample, which it replaced.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "importer.hpp"

namespace onnx_import {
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
};

template <class Value>
Value named(const node_view& node, std::string_view attribute,
            std::initializer_list<std::pair<std::string_view, Value>> choices) {
  const std::string name = node.words(attribute, choices.begin()->first);
  for (const auto& [known, value] : choices) {
    if (known == name) return value;
  }
  fail(attribute, ' ', name, " is unknown");
}

/// Before opset 11 there was one rule for coordinates, and one for neighbours.
tenslet::resample_parameters sampling_of(const node_view& node) {
  using enum tenslet::coordinates;
  using rule = tenslet::nearest_rule;
  if (node.opset() < 11) return {.coordinates = asymmetric, .nearest_rule = rule::simple};
  return {
      .coordinates = named<tenslet::coordinates>(node, "coordinate_transformation_mode",
                                                 {{"half_pixel", half_pixel},
                                                  {"half_pixel_symmetric", half_pixel_symmetric},
                                                  {"pytorch_half_pixel", pytorch_half_pixel},
                                                  {"align_corners", align_corners},
                                                  {"asymmetric", asymmetric},
                                                  {"tf_half_pixel_for_nn", tf_half_pixel_for_nn},
                                                  {"tf_crop_and_resize", tf_crop_and_resize}}),
      .nearest_rule = named<rule>(node, "nearest_mode",
                                  {{"round_prefer_floor", rule::round_prefer_floor},
                                   {"round_prefer_ceil", rule::round_prefer_ceil},
                                   {"floor", rule::floor},
                                   {"ceil", rule::ceil}}),
      .antialias = node.integer("antialias", 0) != 0,
      .exclude_outside = node.integer("exclude_outside", 0) != 0,
      .cubic_coefficient = node.real("cubic_coeff_a", -0.75F),
      .fill = node.real("extrapolation_value", 0),
  };
}

std::vector<float> scales_of(const node_view& node) {
  if (const auto* list = node.attribute("scales")) return {list->floats().begin(), list->floats().end()};
  const int number = node.opset() < 11 ? 1 : 2;
  return node.has_input(number) ? node.constant(number).floats() : std::vector<float>{};
}

/// One scale for all listed axes, which makes none larger, or none smaller, than its size.
void keep_aspect_ratio(const node_view& node, std::span<axis_resize* const> listed) {
  const int sign =
      named<int>(node, "keep_aspect_ratio_policy", {{"stretch", 0}, {"not_larger", -1}, {"not_smaller", 1}});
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

void apply_scale(axis_resize& axis, float scale) {
  // The product is in f32, as the exporters that chose the scale took it.
  const float extent = static_cast<float>(axis.input) * scale;
  if (!(scale > 0 && extent < 0x1p34F)) fail("the scale ", scale, " is out of range");
  axis.scale = scale;
  axis.output = scale == 1 ? axis.input : static_cast<std::int64_t>(extent);
}

std::vector<axis_resize> resizes_of(const node_view& node, const dimensions& input, bool crops) {
  std::vector<axis_resize> all;
  for (const std::int64_t extent : input) all.push_back({extent, extent});
  std::vector<axis_resize*> listed;
  for (const std::int64_t axis : node.integers("axes"))
    listed.push_back(&all[axis_position(axis, all.size())]);
  if (listed.empty()) {
    for (axis_resize& axis : all) listed.push_back(&axis);
  }

  const dimensions sizes = node.integers("sizes", 3);
  const std::vector<float> scales = scales_of(node),
                           region = crops ? node.constant(1).floats() : std::vector<float>{};
  if ((sizes.empty() ? scales.size() : sizes.size()) != listed.size() ||
      (crops && region.size() != 2 * listed.size())) {
    fail("its sizes, scales or region do not suit ", listed.size(), " axes");
  }
  element_count(sizes);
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
  if (!sizes.empty()) keep_aspect_ratio(node, listed);
  return all;
}

/// Resizes the last axes of the input.
flow resize_axes(importer& model, tenslet::resample_mode mode, tenslet::resample_parameters parameters,
                 const flow& input, std::span<const axis_resize> axes) {
  const bool by_scales = std::ranges::any_of(axes, [](const axis_resize& axis) { return axis.scale != 0; });
  dimensions extents(input.extents.begin(), input.extents.end() - std::ssize(axes));
  for (const axis_resize& axis : axes) {
    extents.push_back(axis.output);
    parameters.sizes.push_back(axis.output);
    if (by_scales) parameters.scales.push_back(axis.scale != 0 ? axis.scale : 1);
    if (parameters.coordinates != tenslet::coordinates::tf_crop_and_resize) continue;
    parameters.region_begin.push_back(axis.region_begin);
    parameters.region_end.push_back(axis.region_end);
  }
  return model.add(tenslet::resample(mode, parameters), {input}, extents);
}

void translate_resize(importer& model, const node_view& node) {
  using enum tenslet::resample_mode;
  const auto mode = named<tenslet::resample_mode>(
      node, "mode", {{"nearest", nearest}, {"linear", linear}, {"bilinear", linear}, {"cubic", cubic}});
  tenslet::resample_parameters parameters = sampling_of(node);
  if (mode == nearest) parameters.antialias = false;
  flow result = model.input(node, 0);
  const std::vector<axis_resize> all =
      resizes_of(node, result.extents, parameters.coordinates == tenslet::coordinates::tf_crop_and_resize);
  const auto first = std::ranges::find_if(all, &axis_resize::changes);
  if (first == all.end()) return model.define(node, result);
  if (first - all.begin() >= 2 && all.end() - first <= 3 && all.size() <= 5) {
    return model.define(node, resize_axes(model, mode, parameters, result, {first, all.end()}));
  }

  // The batch or the features change, as in a channels-last model. Each such axis takes y's place in turn.
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    if (!all[axis].changes()) continue;
    dimensions extents = result.extents;
    const auto split = extents.begin() + static_cast<std::ptrdiff_t>(axis);
    const std::int64_t before = element_count({extents.begin(), split}),
                       after = element_count({split + 1, extents.end()});
    const flow columns = model.transpose(model.reshape(result, {before, *split, after}), {0, 2, 1});
    *split = all[axis].output;
    result = model.reshape(
        model.transpose(resize_axes(model, mode, parameters, columns, {&all[axis], 1}), {0, 2, 1}), extents);
  }
  model.define(node, result);
}

}  // namespace

translator_table resize_translators() {
  return {{"Resize", translate_resize}, {"Upsample", translate_resize}};
}

}  // namespace onnx_import
