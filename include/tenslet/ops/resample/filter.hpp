// For each output position of an axis: which input positions it reads, and with what weights. Modes and
// presets differ only here.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <tenslet/ops/resample/modes.hpp>

namespace tenslet::detail {

/// One axis of a resample. A source of `length` positions is resized to `resized`, and placed in the output.
struct axis_mapping {
  std::int64_t input = 1;
  std::int64_t output = 1;
  /// The source starts at this position of the input. It may reach outside it.
  std::int64_t source_begin = 0;
  std::int64_t length = 1;
  std::int64_t placed_begin = 0;
  std::int64_t resized = 1;
  /// 0 unless the caller gave one.
  double scale = 0;
  double region_begin = 0;
  double region_end = 1;
  /// The source outside the input is the fill value (a crop), or zero (operator pads).
  bool fills_outside = false;

  double ratio() const {
    return scale != 0 ? 1 / scale : static_cast<double>(length) / static_cast<double>(resized);
  }

  /// The positions of the resized source that lie in the output. There are none unless begin < end.
  std::int64_t shown_begin() const { return std::max<std::int64_t>(-placed_begin, 0); }
  std::int64_t shown_end() const { return length > 0 ? std::min(resized, output - placed_begin) : 0; }
};

/// Source positions as exact fractions, (slope * o + intercept) / divisor. Without scales all three are
/// whole.
class source_line {
public:
  source_line(const axis_mapping& along, coordinates kind) {
    const auto length = static_cast<double>(along.length), resized = static_cast<double>(along.resized);
    const bool scaled = along.scale != 0;
    const double from = scaled ? 1 : length, to = scaled ? along.scale : resized;
    const double steps = resized - 1;
    const auto set = [this](double slope, double intercept, double divisor) {
      slope_ = slope, intercept_ = intercept, divisor_ = divisor;
    };
    if (kind == coordinates::tf_crop_and_resize) {
      const double begin = along.region_begin * (length - 1), end = along.region_end * (length - 1);
      steps > 0 ? set(end - begin, begin * steps, steps) : set(0, begin + end, 2);
    } else if (kind == coordinates::align_corners) {
      steps > 0 ? set(length - 1, 0, steps) : set(0, 0, 1);
    } else if (from == to) {
      set(1, 0, 1);
    } else if (kind == coordinates::asymmetric ||
               (kind == coordinates::pytorch_half_pixel && along.resized == 1)) {
      set(from, 0, to);
    } else if (kind == coordinates::tf_half_pixel_for_nn) {
      set(2 * from, from, 2 * to);
    } else {
      const bool centred = kind == coordinates::half_pixel_symmetric;
      set(2 * from, from - to + (centred ? length * to - resized * from : 0), 2 * to);
    }
  }

  double at(std::int64_t position) const { return numerator(position) / divisor_; }

  /// No rounding error can move a tie.
  std::int64_t nearest(std::int64_t position, nearest_rule rule, bool shrinks) const {
    const double twice = 2 * numerator(position), divisor = 2 * divisor_;
    if (rule == nearest_rule::round_prefer_ceil) return floor_of(twice + divisor_, divisor);
    if (rule == nearest_rule::round_prefer_floor) return -floor_of(divisor_ - twice, divisor);
    const bool upward = rule == nearest_rule::ceil || (rule == nearest_rule::simple && shrinks);
    return upward ? -floor_of(-twice, divisor) : floor_of(twice, divisor);
  }

private:
  double numerator(std::int64_t position) const {
    return slope_ * static_cast<double>(position) + intercept_;
  }

  static std::int64_t floor_of(double numerator, double divisor) {
    const double quotient = std::floor(std::clamp(numerator / divisor, -0x1p40, 0x1p40));
    return static_cast<std::int64_t>(quotient) - (std::fma(quotient, divisor, -numerator) > 0 ? 1 : 0);
  }

  double slope_ = 1, intercept_ = 0, divisor_ = 1;
};

/// Frameworks choose among their algorithms by the whole image.
struct image_facts {
  /// OpenCV's area mode then interpolates instead.
  bool any_axis_grows = false;
  /// PyTorch has kernels of their own for outputs whose sides add up to 128 or less.
  bool is_small = false;
  /// OpenCV hands an image to IPP only if no side is shorter than the filter, and else rounds positions to
  /// float.
  std::int64_t shortest_side = 0;
};

/// Position o is centred at `slope * (o + 0.5) + intercept - 0.5`. A framework may round to float before it
/// takes the last half off, and after.
struct center_line {
  double slope = 1, intercept = 0;
  bool rounds_middle = false, rounds_center = false;

  double at(std::int64_t position) const {
    const double middle = slope * (static_cast<double>(position) + 0.5) + intercept;
    const double center = (rounds_middle ? static_cast<float>(middle) : middle) - 0.5;
    return rounds_center ? static_cast<float>(center) : center;
  }
};

/// The weights of one axis, in the positions of its source.
class axis_filter {
public:
  axis_filter(const sampling_rule& rule, const axis_mapping& along, image_facts image)
      : rule_(rule), along_(along), image_(image), line_(along, rule.coordinates), ratio_(framework_ratio()) {
    if (rule.filter == filter_kind::opencv_area) {
      rule_.filter = image.any_axis_grows ? filter_kind::triangle : filter_kind::box;
      rule_.antialias = !image.any_axis_grows;
      enlarging_area_ = image.any_axis_grows;
    }
    const bool widens = rule_.antialias && rule_.filter != filter_kind::nearest;
    width_ = rule_.filter == filter_kind::box ? ratio_ : widens ? std::max(ratio_, 1.0) : 1;
    reach_ = rule_.filter == filter_kind::box ? (width_ + 1) / 2 : width_ * natural_taps(rule_.filter) / 2;
    pillow_position_ = ratio_ / 2;
    own_line_ = own_line();
  }

  /// The taps of a filter that is not widened.
  static constexpr int natural_taps(filter_kind filter) {
    return filter == filter_kind::nearest   ? 1
           : filter == filter_kind::cubic   ? 4
           : filter == filter_kind::lanczos ? 6
                                            : 2;
  }

  /// No window covers more positions, inside the input or outside it.
  std::int64_t breadth() const {
    if (rule_.filter == filter_kind::nearest || along_.shown_begin() >= along_.shown_end()) return 1;
    return static_cast<std::int64_t>(std::ceil(2 * reach_));
  }

  /// No window has more taps.
  std::int64_t most_taps() const { return std::min(breadth(), std::max<std::int64_t>(along_.input, 1)); }

  double width() const { return width_; }
  bool enlarges_area() const { return enlarging_area_; }
  /// Whether a centre can jump by a pixel at a tie.
  bool picks() const { return rule_.filter == filter_kind::nearest || enlarging_area_; }

  /// Whether the position lies outside the region of tf_crop_and_resize.
  bool fills(std::int64_t position) const {
    if (rule_.coordinates != coordinates::tf_crop_and_resize) return false;
    const double center = line_.at(position);
    return center < 0 || center > static_cast<double>(along_.length - 1) * (1 + 1e-15);
  }

  /// The centres of the positions from `first` to `last`. Nearest and an enlarging area pick within three
  /// pixels of it.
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
    if (rule_.filter == filter_kind::nearest) {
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
  /// A box ends at its reach, and the other filters cross zero at each multiple of their width. Both these
  /// and the centre come with a few roundings.
  bool is_on_zero(double center, double offset) const {
    const double zero =
        rule_.filter == filter_kind::box ? reach_ : std::max(std::round(offset / width_), 1.0) * width_;
    return std::abs(offset - zero) <= 0x1p-50 * (std::abs(center) + reach_);
  }

  static double sinc(double x) {
    constexpr double pi = 3.141592653589793;
    return x == 0 ? 1 : std::sin(pi * x) / (pi * x);
  }

  /// PyTorch keeps the ratio in a float; OpenCV takes the reciprocal of the scale.
  double framework_ratio() const {
    const auto length = static_cast<double>(along_.length), resized = static_cast<double>(along_.resized);
    if (rule_.like == arithmetic::opencv && along_.scale == 0) return 1 / (resized / length);
    if (rule_.like != arithmetic::torch) return along_.ratio();
    if (rule_.coordinates != coordinates::align_corners) return static_cast<float>(along_.ratio());
    return resized > 1 ? static_cast<float>((length - 1) / (resized - 1)) : 0;
  }

  /// The line of a framework or a box. Other centres are exact, on the source line.
  std::optional<center_line> own_line() const {
    const center_line from_middles{ratio_}, from_corners{ratio_, 0.5 - ratio_ / 2};
    if (enlarging_area_) return from_corners;
    if (rule_.filter == filter_kind::box) return from_middles;
    if (rule_.like == arithmetic::exact) return std::nullopt;
    if (rule_.filter == filter_kind::nearest)
      return rule_.coordinates == coordinates::asymmetric ? from_corners : from_middles;
    if (rule_.like == arithmetic::pillow) return std::nullopt;
    if (rule_.like == arithmetic::opencv)
      return center_line{.slope = ratio_, .rounds_center = image_.shortest_side < natural_taps(rule_.filter)};
    if (along_.length == along_.resized && (rule_.antialias || rule_.filter == filter_kind::triangle))
      return center_line{};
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
  double width_ = 1;
  double reach_ = 0;
  double pillow_position_ = 0;
  bool enlarging_area_ = false;
};

}  // namespace tenslet::detail
