// Resample: its parameters, its rules, and its shape.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include <tenslet/ops/resample/job.hpp>

namespace tenslet {

/// Lists cover the last axes, so {2, 2} is y and x, and {2} is x alone.
struct resample_parameters {
  /// The output's extents, for `output_shape` and `evaluate`. An output that is given must agree.
  shape sizes{};
  /// Output over input. They set the ratio, and give the extents floor(I * scale) unless `sizes` does.
  per_axis<double> scales{};
  /// half_pixel unless the mode says otherwise. Of the presets, torch_bilinear and torch_bicubic take
  /// align_corners.
  std::optional<tenslet::coordinates> coordinates{};
  tenslet::nearest_rule nearest_rule = nearest_rule::round_prefer_floor;
  /// Widens the filter by the ratio when shrinking.
  bool antialias = false;
  /// Drops the taps outside the input and renormalises, instead of repeating the edge.
  bool exclude_outside = false;
  double cubic_coefficient = -0.75;
  /// Zeros that are put around the input before it is resized.
  shape pad_begin{};
  shape pad_end{};
  /// For tf_crop_and_resize, in fractions of each axis; 0 and 1 by default.
  per_axis<double> region_begin{};
  per_axis<double> region_end{};
  tenslet::placement placement{};
  /// Stands in for the input around a placement and outside a region, so it passes through the epilogue. A
  /// scalar, or a list for up to four features.
  operand fill = 0;
};

namespace detail {

/// The entry for the axis `from_end` places before x, in a list that covers the last axes.
template <class Value>
Value last_axes_entry(const per_axis<Value>& list, std::size_t from_end, Value otherwise) {
  return from_end < list.size() ? list[list.size() - 1 - from_end] : otherwise;
}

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

/// A preset that silently bent to other parameters would no longer match its framework.
inline status check_mode(resample_mode mode, const resample_parameters& given) {
  if (static_cast<std::size_t>(mode) >= mode_table.size()) return refuse("unknown mode");
  const sampling_rule& own = rule_of(mode);
  const coordinates wanted = given.coordinates.value_or(own.coordinates);
  if (!std::isfinite(given.cubic_coefficient) || std::abs(given.cubic_coefficient) > 16) {
    return refuse("the cubic coefficient ", given.cubic_coefficient, " is not between -16 and 16");
  }
  if (mode == resample_mode::area && wanted != own.coordinates)
    return refuse("area has no other coordinates than half_pixel");
  if (own.like == arithmetic::exact) return {};
  const bool is_torch_filter = own.like == arithmetic::torch && own.filter != filter_kind::nearest;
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

/// The last of the values serves the remaining features.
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
  if (rule.filter == filter_kind::nearest) append(line, " rule ", static_cast<int>(rule.neighbour));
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

class resample_definition : public resampler {
public:
  resample_definition(resample_mode mode, resample_parameters given)
      : mode_(mode), given_(std::move(given)) {}

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.rank() > 5 || tags.output.layout.rank() > 5
               ? "a tensor has at most 3 spatial axes here"
               : "";
  }

  operator_traits traits() const override { return {.layouts = layout_need::strictly_shared}; }
  std::string_view name() const override { return "resample"; }
  int mode() const override { return static_cast<int>(mode_); }
  std::string parameters() const override { return describe(mode_, given_); }

  status check(const problem& task) const override {
    const shape &from = task.input().extents, &to = task.output().extents;
    if (status lists = check_parameters(std::max(from.size(), to.size())); !lists) return lists;
    if (std::max(given_.pad_begin.size(), given_.pad_end.size()) > from.size() - 2)
      return refuse("the pads name more spatial axes than the input ", from, " has");
    if (from[0] != to[0] || from[1] != to[1]) {
      return refuse("batch and features must not change, but the input is ", from, " and the output ", to);
    }
    if (status fill = check_fill(given_.fill, to[1]); !fill) return fill;
    const resample_job planned = job(task);
    for (std::size_t from_end = 0; from_end < 3; ++from_end) {
      const axis_mapping& along = planned.items.front().axes[2 - from_end];
      if (last_axes_entry(given_.sizes, from_end, along.output) != along.output) {
        return refuse("the sizes are ", given_.sizes, ", but the output is ", to);
      }
      if (std::max({along.length, along.output, along.resized}) > resample_extent_limit) {
        return refuse("a spatial extent of ", from, " or ", to, " passes the limit of 2^25");
      }
      if (element_count(to) == 0) continue;
      if (along.input == 0) return refuse("the input ", from, " is empty, but the output ", to, " is not");
      if (along.scale != 0 && std::abs(static_cast<double>(along.length) * along.scale -
                                       static_cast<double>(along.resized)) >= 1 + 1e-3) {
        return refuse("the scale ", along.scale, " does not take an extent of ", along.length, " to ",
                      along.resized);
      }
    }
    return {};
  }

  shape output_shape(std::span<const shape> inputs) const override {
    shape extents = inputs.front();
    if (extents.size() != 4 && extents.size() != 5) fail("the input ", extents, " must have 4 or 5 axes");
    require(check_parameters(extents.size()));
    if (given_.sizes.empty() && given_.scales.empty()) fail("the output's shape needs sizes or scales");
    for (std::size_t from_end = 0; from_end + 2 < extents.size(); ++from_end) {
      std::int64_t& extent = extents[extents.size() - 1 - from_end];
      const double scaled = std::min(
          static_cast<double>(padded(extent, from_end)) * last_axes_entry(given_.scales, from_end, 1.0),
          0x1p56);
      const double whole =
          rule_of(mode_).like == arithmetic::opencv ? std::nearbyint(scaled) : std::floor(scaled);
      extent = last_axes_entry(given_.sizes, from_end, static_cast<std::int64_t>(whole));
    }
    return extents;
  }

  std::optional<integer_range> integer_results(const problem& task) const override {
    if (rule_of(mode_).filter != filter_kind::nearest) return std::nullopt;
    return shows_fill() ? joined(task.input_range(), given_.fill.range()) : task.input_range();
  }

  resample_job job(const problem& task) const override {
    const coordinate from = on_all_axes(task.input().extents, 1), to = on_all_axes(task.output().extents, 1);
    resample_job made{.rule = rule_for(mode_, given_), .items = {{}}, .most_table_bytes = table_limit(task)};
    for (std::size_t from_end = 0; from_end < 3; ++from_end) {
      const std::int64_t input = from[slot(axis::x) - from_end], output = to[slot(axis::x) - from_end];
      made.items.front().axes[2 - from_end] = {
          .input = input,
          .output = output,
          .source_begin = -last_axes_entry<std::int64_t>(given_.pad_begin, from_end, 0),
          .length = padded(input, from_end),
          .placed_begin = last_axes_entry<std::int64_t>(given_.placement.begin, from_end, 0),
          .resized = last_axes_entry(given_.placement.extents, from_end, output),
          .scale = last_axes_entry(given_.scales, from_end, 0.0),
          .region_begin = last_axes_entry(given_.region_begin, from_end, 0.0),
          .region_end = last_axes_entry(given_.region_end, from_end, 1.0),
      };
    }
    made.fill = for_four_features(given_.fill.values());
    made.integer_fill = for_four_features(given_.fill.integers());
    made.has_fill = shows_fill() || (made.picks() && given_.pad_begin.size() + given_.pad_end.size() > 0);
    return made;
  }

private:
  bool shows_fill() const {
    return given_.placement != placement{} || given_.coordinates == coordinates::tf_crop_and_resize;
  }

  std::int64_t padded(std::int64_t extent, std::size_t from_end) const {
    return last_axes_entry<std::int64_t>(given_.pad_begin, from_end, 0) + extent +
           last_axes_entry<std::int64_t>(given_.pad_end, from_end, 0);
  }

  status check_parameters(std::size_t rank) const {
    if (status mode = check_mode(mode_, given_); !mode) return mode;
    const placement& placed = given_.placement;
    const std::size_t longest = std::max(
        {given_.sizes.size(), given_.scales.size(), given_.pad_begin.size(), given_.pad_end.size(),
         given_.region_begin.size(), given_.region_end.size(), placed.begin.size(), placed.extents.size()});
    if (longest > rank - 2)
      return refuse("a list has ", longest, " entries, but there are ", rank - 2, " spatial axes");
    for (const shape* list :
         {&given_.sizes, &given_.pad_begin, &given_.pad_end, &placed.extents, &placed.begin}) {
      for (const std::int64_t entry : *list) {
        if (entry < (list == &placed.begin ? -resample_extent_limit : 0) || entry > resample_extent_limit) {
          return refuse("a size, pad or placement in ", *list, " is negative or passes the limit of 2^25");
        }
      }
    }
    for (const double scale : given_.scales) {
      if (!(scale >= 0x1p-25 && scale <= 0x1p25))
        return refuse("the scale ", scale, " is not between 2^-25 and 2^25");
    }
    for (const per_axis<double>* list : {&given_.region_begin, &given_.region_end}) {
      if (!list->empty() && given_.coordinates != coordinates::tf_crop_and_resize) {
        return refuse("a region needs the coordinates tf_crop_and_resize");
      }
      for (const double edge : *list) {
        if (!(std::abs(edge) <= 0x1p25))
          return refuse("the region's edge ", edge, " is not between -2^25 and 2^25");
      }
    }
    return {};
  }

  resample_mode mode_;
  resample_parameters given_;
};

}  // namespace detail
}  // namespace tenslet
