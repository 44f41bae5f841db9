// Preprocess: frames to a network's input. It is a resample with another way to load and place pixels.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <tenslet/core/view.hpp>
#include <tenslet/ops/camera/colour.hpp>
#include <tenslet/ops/resample/definition.hpp>

namespace tenslet {

struct preprocess_parameters {
  /// The part of each frame to take; all of it by default.
  std::optional<rectangle> crop{};
  tenslet::fit fit = fit::stretch;
  /// Of an output with 3 features. One with a single feature gets luma.
  channel_order order = channel_order::rgb;
  /// (v - mean) / standard_deviation, on the 0 to 255 scale and in the output's order, before the epilogue.
  std::vector<float> mean{};
  std::vector<float> standard_deviation{};
  /// The colour around a letterbox and outside the frame, before mean and deviation: a scalar, or a list.
  operand fill = 0;
  /// These are as for `resample`.
  bool antialias = false;
  std::optional<tenslet::coordinates> coordinates{};
  tenslet::nearest_rule nearest_rule = nearest_rule::round_prefer_floor;
  bool exclude_outside = false;
  double cubic_coefficient = -0.75;
};

/// Corners in continuous pixels: a whole 640x480 image is {0, 0, 640, 480}.
struct box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// Takes a position in the output back to the frame: x * scale_x + offset_x, and likewise y.
struct box_mapping {
  double scale_x = 1;
  double scale_y = 1;
  double offset_x = 0;
  double offset_y = 0;

  box to_frame(const box& found) const {
    return {found.left * scale_x + offset_x, found.top * scale_y + offset_y, found.right * scale_x + offset_x,
            found.bottom * scale_y + offset_y};
  }
};

/// The mapping for a region that was fitted to an output of these extents. An empty region maps to its
/// corner.
inline box_mapping mapping_of(const rectangle& region, fit how, const shape& output) {
  if (region.width <= 0 || region.height <= 0 || element_count(output) == 0) {
    return {0, 0, static_cast<double>(region.x), static_cast<double>(region.y)};
  }
  const auto [begin, extents] = place(how, {region.height, region.width}, output);
  const double scale_x = region.width / static_cast<double>(extents[1]),
               scale_y = region.height / static_cast<double>(extents[0]);
  return {scale_x, scale_y, region.x - static_cast<double>(begin[1]) * scale_x,
          region.y - static_cast<double>(begin[0]) * scale_y};
}

/// Says that the regions are the last input: an i32 bfyx tensor {1, 1, regions, 4 or 5} with the members of a
/// `rectangle` in each row. A row that is out of range gives a filled item.
struct regions_on_device {};

namespace detail {

inline rectangle crop_of(const frame_format& format, const preprocess_parameters& given) {
  return given.crop.value_or(
      rectangle{0, 0, static_cast<std::int32_t>(format.width), static_cast<std::int32_t>(format.height)});
}

struct region_choice {
  region_choice() = default;
  region_choice(regions_on_device /*marker*/) : on_device(true) {}
  region_choice(std::vector<rectangle> list) : on_host(std::move(list)) {}

  bool on_device = false;
  std::optional<std::vector<rectangle>> on_host{};
};

class preprocess_definition : public resampler {
public:
  preprocess_definition(resample_mode mode, const frame_format& format, region_choice regions,
                        preprocess_parameters given)
      : mode_(mode), format_(format), regions_(std::move(regions)), given_(std::move(given)) {
    if (status valid = validate(format); !valid) fail("preprocess: ", valid.reason());
  }

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.output.layout.rank() == 4 ? "" : "the output has the axes b, f, y and x";
  }

  std::string_view name() const override { return "preprocess"; }
  int mode() const override { return static_cast<int>(mode_); }
  std::size_t input_count() const override {
    return packed_planes(format_).size() + (regions_.on_device ? 1 : 0);
  }

  std::string parameters() const override {
    std::string line = text(describe(mode_, sampling()), ' ', facts_of(format_.pixels).name, " standard ",
                            static_cast<int>(format_.standard), " range ", static_cast<int>(format_.range),
                            " fit ", static_cast<int>(given_.fit), " order ", static_cast<int>(given_.order));
    const auto add = [&line](const rectangle& area) {
      append(line, ' ', shape{area.x, area.y, area.width, area.height, area.frame});
    };
    if (given_.crop) line += " crop", add(*given_.crop);
    if (regions_.on_host)
      line += " regions", std::for_each(regions_.on_host->begin(), regions_.on_host->end(), add);
    return line;
  }

  status check(const problem& task) const override {
    const shape& to = task.output().extents;
    if (status mode = check_mode(mode_, sampling()); !mode) return mode;
    if (given_.coordinates == coordinates::tf_crop_and_resize)
      return refuse("give a crop or regions instead of tf_crop_and_resize");
    if (to[1] != 3 && to[1] != 1) return refuse("the output has 3 features, or 1 for luma, but it is ", to);
    if (std::max(to[2], to[3]) > frame_limit)
      return refuse("the output ", to, " passes the limit of ", frame_limit, " a side");
    if (status fill = check_fill(given_.fill, to[1]); !fill) return fill;
    const std::vector<descriptor> planes = packed_planes(format_);
    for (std::size_t each = 0; each < planes.size(); ++each) {
      const bool has_gaps = addressing(task.inputs[each])[axis::x].stride != planes[each].extents[1];
      if (packed(task.inputs[each]) == packed(planes[each]) && !has_gaps) continue;
      return refuse("plane ", each, " must be ", to_string(packed(planes[each])), ", not ",
                    to_string(task.inputs[each]));
    }
    return check_regions(task);
  }

  shape output_shape(std::span<const shape> /*inputs*/) const override {
    fail("the network decides the output's shape, so pass an output");
  }

  resample_job job(const problem& task) const override {
    const shape& to = task.output().extents;
    const rectangle crop = crop_of(format_, given_);
    const bool has_list = regions_.on_device || regions_.on_host;
    const bool is_inside = !has_list && crop.x >= 0 && crop.y >= 0 && crop.width > 0 && crop.height > 0 &&
                           crop.x + crop.width <= format_.width && crop.y + crop.height <= format_.height;
    resample_job made{.rule = rule_for(mode_, sampling()), .items = {item_for(crop, to)}};
    made.frame = source(task, is_inside);
    made.most_table_bytes = table_limit(task);
    made.fill = for_four_features(given_.fill.values());
    made.has_fill = !is_inside || given_.fit == fit::letterbox;

    if (regions_.on_device) {
      const addressing list(task.inputs.back());
      made.regions = {input_buffer(task.inputs.size() - 1),
                      {},
                      list.origin(),
                      list[axis::y].stride,
                      list[axis::x].extent,
                      given_.fit};
    } else if (regions_.on_host && made.picks() && made.rule.like != arithmetic::exact) {
      // A framework's rounding errors decide its ties, and a device is slow to follow them.
      made.items.clear();
      for (const rectangle& region : *regions_.on_host) made.items.push_back(item_for(region, to));
      made.has_own_items = true;
    } else if (regions_.on_host) {
      made.regions = {.fit = given_.fit};
      for (const rectangle& region : *regions_.on_host) {
        made.regions->words.insert(made.regions->words.end(),
                                   {region.x, region.y, region.width, region.height, region.frame});
      }
    }
    return made;
  }

private:
  resample_parameters sampling() const {
    return {.coordinates = given_.coordinates,
            .nearest_rule = given_.nearest_rule,
            .antialias = given_.antialias,
            .exclude_outside = given_.exclude_outside,
            .cubic_coefficient = given_.cubic_coefficient,
            .fill = given_.fill};
  }

  status check_rectangle(const rectangle& area, const shape& to) const {
    const shape members{area.x, area.y, area.width, area.height};
    const bool in_range = std::all_of(members.begin(), members.end(),
                                      [](std::int64_t value) { return std::abs(value) <= frame_limit; });
    if (!in_range || area.width < 0 || area.height < 0) {
      return refuse("the rectangle ", members, " has a negative side, or passes the limit of ", frame_limit);
    }
    if (area.frame < 0 || area.frame >= std::max<std::int64_t>(format_.count, 1)) {
      return refuse("a rectangle names frame ", area.frame, ", but there are ", format_.count);
    }
    const shape resized = detail::place(given_.fit, area.height, area.width, to[2], to[3]).extents;
    if (std::max(resized[0], resized[1]) <= resample_extent_limit) return {};
    return refuse("the rectangle ", members, " would be resized to ", resized, ", past the limit of 2^25");
  }

  status check_regions(const problem& task) const {
    const shape& to = task.output().extents;
    const bool has_list = regions_.on_device || regions_.on_host;
    if (has_list && given_.crop) return refuse("give a crop or regions, not both");
    if (has_list && rule_of(mode_).like == arithmetic::torch && given_.antialias &&
        given_.coordinates == coordinates::align_corners) {
      return refuse("for regions, ", name_of(mode_), " takes antialias or aligned corners, not both");
    }
    if (has_list && format_.count == 0 && to[0] > 0) return refuse("there are regions, but no frames");
    std::int64_t items = format_.count;
    if (regions_.on_device) {
      const descriptor& list = task.inputs.back();
      if (list.type != data_type::i32 || list.layout != bfyx::value ||
          list.extents[0] * list.extents[1] != 1 || (list.extents[3] != 4 && list.extents[3] != 5)) {
        return refuse("the regions must be i32 bfyx {1, 1, count, 4 or 5}, not ", to_string(list));
      }
      items = list.extents[2];
    } else if (regions_.on_host) {
      items = std::ssize(*regions_.on_host);
    }
    if (to[0] != items)
      return refuse("there are ", items, has_list ? " regions" : " frames", ", but the output is ", to);
    for (const rectangle& area : regions_.on_host.value_or(std::vector{crop_of(format_, given_)})) {
      if (status usable = check_rectangle(area, to); !usable) return usable;
    }
    return {};
  }

  resample_job::item item_for(const rectangle& area, const shape& to) const {
    const auto [begin, extents] = detail::place(given_.fit, area.height, area.width, to[2], to[3]);
    const axis_mapping y{format_.height, to[2], area.y, area.height, begin[0], extents[0], 0, 0, 1, true};
    const axis_mapping x{format_.width, to[3], area.x, area.width, begin[1], extents[1], 0, 0, 1, true};
    return {{axis_mapping{}, y, x}, area.frame};
  }

  frame_source source(const problem& task, bool is_inside) const {
    const pixel_facts& facts = facts_of(format_.pixels);
    const std::int64_t features = task.output().extents[1];
    frame_source frame{.subsampled = facts.is_yuv(),
                       .colour_matrix = colour_matrix(format_, given_.order, features)};
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const auto plane = static_cast<std::size_t>(facts.channels[channel][0]);
      const addressing addresses(task.inputs[plane]);
      frame.planes[channel] = {input_buffer(plane), addresses.origin() + facts.channels[channel][1],
                               addresses[axis::b].stride, addresses[axis::y].stride,
                               addresses[axis::x].stride};
    }
    if (is_inside && !facts.is_yuv() && (features == 3 || format_.pixels == pixel_format::grey)) {
      const int first = facts.channels[given_.order == channel_order::rgb ? 0 : 2][1];
      frame.interleaved = {first, facts.channels[1][1] - first};
    }
    frame.order_by_address();
    return frame;
  }

  resample_mode mode_;
  frame_format format_;
  region_choice regions_;
  preprocess_parameters given_;
};

}  // namespace detail
}  // namespace tenslet
