#pragma once

#include <algorithm>
#include <cmath>

#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/job.hpp>
#include <tenslet/ops/resample/rules.hpp>

namespace tenslet::detail {

TENSLET_INLINE resample_definition::resample_definition(resample_mode mode, const resample_parameters& given)
    : mode_(mode), given_(given) {}

/// The entry for the axis `from_end` places before x, in a list that covers the last axes.
template <class Value>
Value last_axes_entry(const per_axis<Value>& list, std::size_t from_end, Value otherwise) {
  return from_end < list.size() ? list[list.size() - 1 - from_end] : otherwise;
}

TENSLET_INLINE std::string resample_definition::parameters() const { return describe(mode_, given_); }

TENSLET_INLINE status resample_definition::check(const problem& task) const {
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

TENSLET_INLINE shape resample_definition::output_shape(std::span<const shape> inputs) const {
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

TENSLET_INLINE std::optional<integer_range> resample_definition::integer_results(const problem& task) const {
  if (!rule_of(mode_).picks()) return std::nullopt;
  return shows_fill() ? joined(task.input_range(), given_.fill.range()) : task.input_range();
}

TENSLET_INLINE resample_job resample_definition::job(const problem& task) const {
  const coordinate from = on_all_axes(task.input().extents, 1), to = on_all_axes(task.output().extents, 1);
  resample_job made{.rule = for_input(rule_for(mode_, given_), task.input().type),
                    .items = {{}},
                    .most_table_bytes = table_limit(task)};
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
  drop_idle_scales(made.rule, made.items.front().axes);
  made.fill = for_four_features(given_.fill.values());
  made.integer_fill = for_four_features(given_.fill.integers());
  made.has_fill = shows_fill() || (made.rule.picks() && given_.pad_begin.size() + given_.pad_end.size() > 0);
  return made;
}

TENSLET_INLINE bool resample_definition::shows_fill() const {
  return given_.placement != placement{} || given_.coordinates == coordinates::tf_crop_and_resize;
}

TENSLET_INLINE std::int64_t resample_definition::padded(std::int64_t extent, std::size_t from_end) const {
  return last_axes_entry<std::int64_t>(given_.pad_begin, from_end, 0) + extent +
         last_axes_entry<std::int64_t>(given_.pad_end, from_end, 0);
}

TENSLET_INLINE status resample_definition::check_parameters(std::size_t rank) const {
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

}  // namespace tenslet::detail
