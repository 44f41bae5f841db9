// For each output position of an axis: which input positions it reads, and with what weights. Modes and
// presets differ only here.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include <tenslet/kernels/resample/windows/regions.hpp>
#include <tenslet/ops/resample/windows/positions.hpp>

namespace tenslet::detail {

/// Frameworks choose among their algorithms by the whole image, so one axis can affect another.
struct image_facts {
  /// OpenCV's area mode then interpolates instead.
  bool any_axis_grows = false;
  /// PyTorch has separate kernels for outputs whose sides add up to 128 or less.
  bool is_small = false;
  /// OpenCV hands an image to IPP only if no side is shorter than the filter. Its own code rounds positions
  /// to float.
  std::int64_t shortest_side = 0;

  static image_facts of(const std::array<axis_mapping, 3>& axes) {
    const auto& [z, y, x] = axes;
    return {.any_axis_grows = z.ratio() < 1 || y.ratio() < 1 || x.ratio() < 1,
            .is_small = y.resized + x.resized <= 128,
            .shortest_side = std::min(y.length, x.length)};
  }
};

/// Replaces `opencv_area` by the filter that it stands for in such an image.
inline sampling_rule settled_rule(sampling_rule rule, bool any_axis_grows) {
  if (rule.filter != filter_kind::opencv_area) return rule;
  rule.filter = any_axis_grows ? filter_kind::triangle : filter_kind::box;
  rule.antialias = !any_axis_grows;
  return rule;
}

/// A filter's width is the ratio of input to output, clamped to these limits. A box is always as wide as an
/// output pixel; any other filter widens when shrinking, but never narrows. The rule must be settled.
inline kernel::filter_widths widths_of(const sampling_rule& rule) {
  if (!rule.widens()) return {.least = 1, .most = 1};
  return {.least = rule.filter == filter_kind::box ? 0.0F : 1.0F, .most = HUGE_VALF};
}

/// The weights of one axis, in the positions of its source.
class axis_filter {
public:
  axis_filter(const sampling_rule& rule, const axis_mapping& along, image_facts image)
      : rule_(settled_rule(rule, image.any_axis_grows)),
        along_(along),
        image_(image),
        line_(along, rule.coordinates),
        ratio_(framework_ratio()),
        enlarging_area_(rule.filter == filter_kind::opencv_area && image.any_axis_grows) {
    const kernel::filter_widths limits = widths_of(rule_);
    width_ = std::clamp<double>(ratio_, limits.least, limits.most);
    reach_ = rule_.filter == filter_kind::box ? (width_ + 1) / 2 : width_ * rule_.natural_taps() / 2;
    pillow_position_ = ratio_ / 2;
    own_line_ = own_line();
  }

  /// The most positions under a window, counting those outside the input.
  std::int64_t breadth() const {
    if (rule_.picks() || along_.shown_begin() >= along_.shown_end()) return 1;
    return static_cast<std::int64_t>(std::ceil(2 * reach_));
  }

  /// The most that lie inside it.
  std::int64_t most_taps() const { return std::min(breadth(), std::max<std::int64_t>(along_.input, 1)); }

  const sampling_rule& rule() const { return rule_; }
  double width() const { return width_; }
  bool enlarges_area() const { return enlarging_area_; }
  /// Whether a tiny error in a position can move its window by a whole pixel.
  bool picks() const { return rule_.picks() || enlarging_area_; }

  /// Whether the position lies outside the region of tf_crop_and_resize.
  bool fills(std::int64_t position) const {
    if (rule_.coordinates != coordinates::tf_crop_and_resize) return false;
    const double center = line_.at(position);
    return center < 0 || center > static_cast<double>(along_.length - 1) * (1 + 1e-15);
  }

  /// The line through the centres of the positions from `first` to `last`. If the filter `picks`, its pixels
  /// lie within three of this line.
  center_line line_between(std::int64_t first, std::int64_t last) const {
    if (own_line_) return *own_line_;
    // Further out, every tap falls on the edge anyway.
    const auto at = [this](std::int64_t position) { return std::clamp(line_.at(position), -0x1p28, 0x1p28); };
    const double slope = last > first ? (at(last) - at(first)) / static_cast<double>(last - first) : 0;
    return {slope, at(first) + 0.5 - slope * (static_cast<double>(first) + 0.5)};
  }

  struct span {
    double center = 0;
    std::int64_t first = 0, last = 0;  ///< May lie outside the source.
    bool is_filled = false;
  };

  /// Call it for each position in turn, from 0: Pillow's rounding errors accumulate.
  span next(std::int64_t position) {
    const bool is_filled = fills(position);
    if (rule_.picks()) {
      const std::int64_t picked = std::clamp<std::int64_t>(pick(position), 0, along_.length - 1);
      return {static_cast<double>(picked), picked, picked, is_filled};
    }
    // Further out, every tap falls on the edge anyway.
    const double near =
        std::clamp(center_of(position), -reach_, static_cast<double>(along_.length - 1) + reach_);
    return {near, static_cast<std::int64_t>(std::floor(near - reach_)) + 1,
            static_cast<std::int64_t>(std::ceil(near + reach_)) - 1, is_filled};
  }

  /// Not normalised. It is exactly 0 on a zero of the filter.
  double weight(const span& taps, std::int64_t position) const {
    if (rule_.exclude_outside && (position < 0 || position >= along_.length)) return 0;
    const double offset = std::abs(static_cast<double>(position) - taps.center), distance = offset / width_;
    if (is_on_zero(taps.center, offset)) return 0;
    const double a = rule_.cubic_coefficient;
    switch (rule_.filter) {
      case filter_kind::triangle:
        return 1 - distance;
      case filter_kind::cubic:
        return distance <= 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                             : (((distance - 5) * distance + 8) * distance - 4) * a;
      case filter_kind::lanczos:
        return sinc(distance) * sinc(distance / 3);
      case filter_kind::box:
        return std::min({reach_ - offset, width_, 1.0});
      default:
        return 1;
    }
  }

  /// OpenCV leaves out overlaps of a thousandth of a pixel or less, without sharing their weight out.
  bool drops(double weight) const {
    return rule_.like == arithmetic::opencv && rule_.filter == filter_kind::box && weight <= 1e-3;
  }

private:
  /// A box ends at its reach, and the other filters cross zero at each multiple of their width. The test
  /// allows for the few roundings in those distances and in the centre.
  bool is_on_zero(double center, double offset) const {
    const double zero =
        rule_.filter == filter_kind::box ? reach_ : std::max(std::round(offset / width_), 1.0) * width_;
    return std::abs(offset - zero) <= 0x1p-50 * (std::abs(center) + reach_);
  }

  static double sinc(double x) {
    constexpr double pi = 3.141592653589793;
    return x == 0 ? 1 : std::sin(pi * x) / (pi * x);
  }

  /// PyTorch works positions out in floats, except when it filters bytes.
  double in_torch_precision(double value) const {
    return rule_.on_bytes && !rule_.picks() ? value : static_cast<float>(value);
  }

  /// OpenCV takes the reciprocal of the scale.
  double framework_ratio() const {
    const auto length = static_cast<double>(along_.length), resized = static_cast<double>(along_.resized);
    if (rule_.like == arithmetic::opencv && along_.scale == 0) return 1 / (resized / length);
    if (rule_.like != arithmetic::torch) return along_.ratio();
    if (rule_.coordinates != coordinates::align_corners) return in_torch_precision(along_.ratio());
    return resized > 1 ? in_torch_precision((length - 1) / (resized - 1)) : 0;
  }

  /// How a framework or a box works out its centres. Nothing if they are exact, and so lie on `line_`.
  std::optional<center_line> own_line() const {
    const center_line from_middles{ratio_}, from_corners{ratio_, 0.5 - ratio_ / 2};
    if (enlarging_area_) return from_corners;
    if (rule_.filter == filter_kind::box) return from_middles;
    if (rule_.like == arithmetic::exact) return std::nullopt;
    if (rule_.picks()) return rule_.coordinates == coordinates::asymmetric ? from_corners : from_middles;
    if (rule_.like == arithmetic::pillow) return std::nullopt;
    if (rule_.like == arithmetic::opencv)
      return center_line{.slope = ratio_, .rounds_center = image_.shortest_side < rule_.natural_taps()};
    if (along_.length == along_.resized && (rule_.antialias || rule_.filter == filter_kind::triangle))
      return center_line{};
    if (rule_.on_bytes)
      return rule_.antialias || rule_.coordinates != coordinates::align_corners ? from_middles : from_corners;
    if (rule_.antialias) return center_line{.slope = ratio_, .rounds_middle = true};
    if (rule_.coordinates == coordinates::align_corners)
      return center_line{.slope = ratio_, .intercept = from_corners.intercept, .rounds_center = true};
    // PyTorch's cubic kernel fuses the product with the subtraction; its linear one rounds twice.
    return center_line{
        .slope = ratio_, .rounds_middle = rule_.filter != filter_kind::cubic, .rounds_center = true};
  }

  double center_of(std::int64_t position) const {
    if (!enlarging_area_) return own_line_ ? own_line_->at(position) : line_.at(position);
    const auto index = static_cast<double>(position);
    const double left = std::floor(index * ratio_);
    const double inverse = along_.scale != 0
                               ? along_.scale
                               : static_cast<double>(along_.resized) / static_cast<double>(along_.length);
    const double share = static_cast<float>(index + 1 - (left + 1) * inverse);
    return std::min(left + (share <= 0 ? 0 : share - std::floor(share)),
                    static_cast<double>(along_.length - 1));
  }

  std::int64_t pick(std::int64_t position) {
    const auto index = static_cast<double>(position);
    double picked = index * ratio_;
    if (rule_.like == arithmetic::exact) return line_.nearest(position, rule_.neighbour, ratio_ > 1);
    if (rule_.like == arithmetic::pillow) {
      picked = pillow_position_;
      pillow_position_ += ratio_;
    } else if (rule_.like == arithmetic::torch) {
      const double middle = (index + 0.5) * ratio_;
      if (rule_.coordinates != coordinates::asymmetric) {
        picked = image_.is_small ? middle : std::max(static_cast<float>(middle - 0.5), 0.0F) + 0.5;
      } else if (image_.is_small &&
                 (along_.resized == along_.length || along_.resized == 2 * along_.length)) {
        return position / (along_.resized / along_.length);  // Whatever the scale.
      }
      picked = static_cast<float>(picked);
    }
    return static_cast<std::int64_t>(std::min(picked, 0x1p40));
  }

  sampling_rule rule_;
  axis_mapping along_;
  image_facts image_;
  source_line line_;
  std::optional<center_line> own_line_;
  double ratio_;
  bool enlarging_area_;
  double width_ = 1;
  /// How far from its centre the filter is not zero.
  double reach_ = 0;
  double pillow_position_ = 0;
};

}  // namespace tenslet::detail
