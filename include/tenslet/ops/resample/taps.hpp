// For each output position of an axis: which input positions it reads, and with what weights. Every mode and
// preset differs only here, on the host; kernels just apply the table.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include <tenslet/core/arithmetic.hpp>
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
};

/// Source positions as exact fractions, (slope * o + intercept) / divisor. Without scales all three are
/// whole.
class source_line {
public:
  source_line(const axis_mapping& along, coordinates kind) {
    const auto length = static_cast<double>(along.length), resized = static_cast<double>(along.resized);
    const bool scaled = along.scale != 0;
    const double from = scaled ? 1 : length, to = scaled ? along.scale : resized;
    const double steps = (scaled ? length * along.scale : resized) - 1;
    const auto set = [this](double slope, double intercept, double divisor) {
      slope_ = slope, intercept_ = intercept, divisor_ = divisor;
    };
    if (kind == coordinates::tf_crop_and_resize) {
      const double begin = along.region_begin * (length - 1), end = along.region_end * (length - 1);
      steps > 0 ? set(end - begin, begin * steps, steps) : set(0, begin + end, 2);
    } else if (from == to) {
      set(1, 0, 1);
    } else if (kind == coordinates::align_corners) {
      steps > 0 ? set(length - 1, 0, steps) : set(0, 0, 1);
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
    width_ = rule_.filter == filter_kind::box ? ratio_ : rule_.antialias ? std::max(ratio_, 1.0) : 1;
    reach_ = rule_.filter == filter_kind::box ? (width_ + 1) / 2 : width_ * natural_taps(rule_.filter) / 2;
    pillow_position_ = ratio_ / 2;
  }

  /// The taps of a filter that is not widened.
  static constexpr int natural_taps(filter_kind filter) {
    return filter == filter_kind::nearest   ? 1
           : filter == filter_kind::cubic   ? 4
           : filter == filter_kind::lanczos ? 6
                                            : 2;
  }

  struct span {
    double center = 0;
    std::int64_t first = 0, last = 0;  ///< May lie outside the source.
    bool is_filled = false;
  };

  /// Call it for each position in turn, from 0: Pillow's rounding errors accumulate.
  span next(std::int64_t position) {
    const double center = std::clamp(center_of(position), -0x1p40, 0x1p40);
    const auto end = static_cast<double>(along_.length - 1);
    const bool is_filled =
        rule_.coordinates == coordinates::tf_crop_and_resize && (center < 0 || center > end * (1 + 1e-15));
    if (rule_.filter == filter_kind::nearest) {
      const std::int64_t picked = std::clamp<std::int64_t>(pick(position), 0, along_.length - 1);
      return {static_cast<double>(picked), picked, picked, is_filled};
    }
    // Further out, every tap falls on the edge anyway.
    const double near = std::clamp(center, -reach_, end + reach_);
    return {near, static_cast<std::int64_t>(std::floor(near - reach_)) + 1,
            static_cast<std::int64_t>(std::ceil(near + reach_)) - 1, is_filled};
  }

  /// Not normalised.
  double weight(const span& taps, std::int64_t position) const {
    if (rule_.exclude_outside && (position < 0 || position >= along_.length)) return 0;
    const double offset = std::abs(static_cast<double>(position) - taps.center), distance = offset / width_;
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

  double center_of(std::int64_t position) const {
    const auto index = static_cast<double>(position);
    const double middle = (index + 0.5) * ratio_;
    if (enlarging_area_) {
      const double left = std::floor(index * ratio_);
      const double inverse = along_.scale != 0
                                 ? along_.scale
                                 : static_cast<double>(along_.resized) / static_cast<double>(along_.length);
      const double share = static_cast<float>(index + 1 - (left + 1) * inverse);
      return std::min(left + (share <= 0 ? 0 : share - std::floor(share)),
                      static_cast<double>(along_.length - 1));
    }
    if (rule_.filter == filter_kind::box) return middle - 0.5;
    if (rule_.like == arithmetic::opencv)
      return image_.shortest_side < natural_taps(rule_.filter) ? static_cast<float>(middle - 0.5)
                                                               : middle - 0.5;
    if (rule_.like != arithmetic::torch) return line_.at(position);
    if (rule_.antialias) return along_.length == along_.resized ? index : static_cast<float>(middle) - 0.5;
    if (rule_.filter == filter_kind::triangle && along_.length == along_.resized) return index;
    if (rule_.coordinates == coordinates::align_corners) return static_cast<float>(index * ratio_);
    // Its cubic kernel fuses the product with the subtraction; its linear one rounds twice.
    return rule_.filter == filter_kind::cubic ? static_cast<float>(middle - 0.5)
                                              : static_cast<float>(middle) - 0.5F;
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
  double ratio_;
  double width_ = 1;
  double reach_ = 0;
  double pillow_position_ = 0;
  bool enlarging_area_ = false;
};

/// For each output position, 32-bit words: the first input position; the coverage, which is the share of the
/// result that is not the fill value; then the weights. Taps past an edge are folded onto it, and every
/// window is shifted inside the input, so kernels test no bounds. `first` never changes direction.
/// The positions on one side of a placement are all alike, so only the nearest has an entry.
class tap_table {
public:
  /// With fewer input positions than `least_taps`, windows do end outside, with weights of zero.
  tap_table(const sampling_rule& rule, const axis_mapping& along, image_facts image,
            std::int64_t least_taps = 1)
      : output_(along.output), taps_(least_taps) {
    const std::int64_t begin = std::clamp<std::int64_t>(-along.placed_begin, 0, along.resized);
    const std::int64_t end =
        along.length > 0 ? std::min(along.resized, along.output - along.placed_begin) : 0;
    axis_filter filter(rule, along, image);
    std::vector<axis_filter::span> spans;
    for (std::int64_t position = 0; position < end; ++position) {
      const axis_filter::span taps = filter.next(position);
      if (position < begin) continue;
      spans.push_back(taps);
      taps_ = std::max(taps_, std::min(taps.last - taps.first + 1, along.input));
    }
    if (!spans.empty()) {
      lowest_ = std::max<std::int64_t>(along.placed_begin - 1, 0);
      highest_ = std::min(along.placed_begin + end, output_ - 1);
    }
    words_.resize(index_of(highest_) + static_cast<std::size_t>(entry_words()));
    for (std::int64_t position = lowest_; position <= highest_ && !spans.empty(); ++position) {
      const std::int64_t placed = position - along.placed_begin - begin;
      const std::int64_t nearest_placed = std::clamp<std::int64_t>(placed, 0, std::ssize(spans) - 1);
      set(position, filter, along, spans[static_cast<std::size_t>(nearest_placed)], placed == nearest_placed);
    }
  }

  std::int64_t taps() const { return taps_; }
  /// Entries are padded with zeros to whole 16 bytes.
  std::int64_t entry_words() const { return round_up(2 + taps_, 4); }
  const std::int32_t* entry(std::int64_t position) const { return &words_[index_of(position)]; }
  std::int64_t first(std::int64_t position) const { return *entry(position); }

  /// The positions that have entries of their own, both included.
  std::int64_t lowest() const { return lowest_; }
  std::int64_t highest() const { return highest_; }
  std::int64_t positions() const { return output_; }

  /// 1 if each window starts where the one before does, or one position further; 2 if, besides, no two
  /// neighbours both advance; otherwise 0.
  int pace() const {
    int found = 2;
    for (std::int64_t position = 1; position < output_; ++position) {
      const std::int64_t step = first(position) - first(position - 1);
      if (step != 0 && step != 1) return 0;
      if (position > 1 && first(position) - first(position - 2) == 2) found = 1;
    }
    return found;
  }

private:
  std::size_t index_of(std::int64_t position) const {
    return static_cast<std::size_t>((std::clamp(position, lowest_, highest_) - lowest_) * entry_words());
  }

  void set(std::int64_t position, const axis_filter& filter, const axis_mapping& along,
           const axis_filter::span& taps, bool is_placed) {
    const auto in_input = [&](std::int64_t tap) {
      return along.source_begin + std::clamp<std::int64_t>(tap, 0, along.length - 1);
    };
    const auto word = [&](std::int64_t row) -> std::int32_t& {
      return words_[index_of(position) + static_cast<std::size_t>(row)];
    };
    const std::int64_t first = std::max<std::int64_t>(0, std::min(in_input(taps.first), along.input - taps_));
    word(0) = static_cast<std::int32_t>(first);
    if (!is_placed || taps.is_filled) return;

    weights_.assign(static_cast<std::size_t>(taps_), 0);
    double total = 0, outside = 0;
    for (std::int64_t tap = taps.first; tap <= taps.last; ++tap) {
      const double weight = filter.weight(taps, tap);
      const std::int64_t from = in_input(tap);
      total += weight;
      if (from < 0 || from >= along.input) {
        outside += weight;
      } else if (!filter.drops(weight)) {
        weights_[static_cast<std::size_t>(from - first)] += weight;
      }
    }
    if (total == 0) total = 1;
    const auto bits = [](double value) { return std::bit_cast<std::int32_t>(static_cast<float>(value)); };
    word(1) = bits(along.fills_outside ? 1 - outside / total : 1);
    for (std::int64_t tap = 0; tap < taps_; ++tap)
      word(2 + tap) = bits(weights_[static_cast<std::size_t>(tap)] / total);
  }

  std::int64_t output_;
  std::int64_t taps_;
  std::int64_t lowest_ = 0, highest_ = 0;
  std::vector<std::int32_t> words_;
  std::vector<double> weights_;
};

}  // namespace tenslet::detail
