// How parameters are checked, applied and described. Resample and preprocess share this.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <tenslet/ops/resample/parameters.hpp>

namespace tenslet::detail {

/// The mode's own rule, as the parameters change it.
inline sampling_rule rule_for(resample_mode mode, const resample_parameters& given) {
  sampling_rule rule = rule_of(mode);
  rule.coordinates = given.coordinates.value_or(rule.coordinates);
  rule.antialias = rule.antialias || given.antialias;
  rule.exclude_outside = rule.exclude_outside || given.exclude_outside;
  if (rule.like == arithmetic::exact) {
    rule.neighbour = given.nearest_rule;
    rule.cubic_coefficient = given.cubic_coefficient;
  } else if (given.antialias) {  // PyTorch's antialiasing is Pillow's filter.
    rule.exclude_outside = true;
    rule.cubic_coefficient = -0.5;
  }
  return rule;
}

/// A preset refuses the parameters that its framework lacks: with them it would match nothing.
inline status check_mode(resample_mode mode, const resample_parameters& given) {
  if (static_cast<std::size_t>(mode) >= mode_table.size()) return refuse("unknown mode");
  const sampling_rule& own = rule_of(mode);
  const coordinates wanted = given.coordinates.value_or(own.coordinates);
  if (!(std::abs(given.cubic_coefficient) <= 16)) {
    return refuse("the cubic coefficient ", given.cubic_coefficient, " is not between -16 and 16");
  }
  if (mode == resample_mode::area && wanted != own.coordinates)
    return refuse("area has no other coordinates than half_pixel");
  if (own.like == arithmetic::exact) return {};
  const bool is_torch_filter = own.like == arithmetic::torch && !own.picks();
  const resample_parameters defaults;
  const std::string_view unknown =
      given.coordinates &&
              !(is_torch_filter && (wanted == coordinates::align_corners || wanted == own.coordinates))
          ? "such coordinates"
      : given.antialias && !is_torch_filter && !own.antialias   ? "antialias"
      : given.exclude_outside                                   ? "exclude_outside"
      : given.nearest_rule != defaults.nearest_rule             ? "nearest_rule"
      : given.cubic_coefficient != defaults.cubic_coefficient   ? "cubic_coefficient"
      : !given.scales.empty() && own.like == arithmetic::pillow ? "scales"
                                                                : "";
  return unknown.empty() ? status() : refuse("the preset ", name_of(mode), " takes no ", unknown);
}

inline status check_fill(const operand& fill, std::int64_t features) {
  const std::int64_t count = std::ssize(fill.values());
  if (count == 1 || (count == features && count > 0 && count <= 4)) return {};
  return refuse("the fill value is a scalar, or a list for up to 4 features; this has ", count,
                " values for ", features);
}

/// Repeats the last value as needed: {7} becomes {7, 7, 7, 7}.
template <class Value>
std::array<Value, 4> for_four_features(const std::vector<Value>& given) {
  std::array<Value, 4> values{};
  for (std::size_t each = 0; each < values.size() && !given.empty(); ++each)
    values[each] = given[std::min(each, given.size() - 1)];
  return values;
}

inline std::string describe(resample_mode mode, const resample_parameters& given) {
  const sampling_rule rule = rule_for(mode, given);
  std::string line = text(name_of(mode), " coordinates ", static_cast<int>(rule.coordinates));
  const auto add_reals = [&line](std::string_view name, const auto& values) {
    if (!values.empty()) append(line, ' ', name);
    for (const auto value : values) append(line, ' ', value);
  };
  if (rule.picks()) append(line, " rule ", static_cast<int>(rule.neighbour));
  if (rule.filter == filter_kind::cubic) append(line, " coefficient ", rule.cubic_coefficient);
  append(line, rule.antialias ? " antialias" : "", rule.exclude_outside ? " exclude_outside" : "");
  add_reals("scales", given.scales);
  add_reals("region_begin", given.region_begin);
  add_reals("region_end", given.region_end);
  if (given.pad_begin.size() + given.pad_end.size() > 0)
    append(line, " pads ", given.pad_begin, ' ', given.pad_end);
  if (given.placement != placement{})
    append(line, " placed ", given.placement.extents, " at ", given.placement.begin);
  add_reals("fill", given.fill.values());
  if (const auto range = given.fill.range(); range && range->magnitude() > 0x1p24)
    add_reals("exactly", given.fill.integers());
  return line;
}

}  // namespace tenslet::detail
