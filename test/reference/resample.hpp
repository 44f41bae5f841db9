// Resampling as its definitions read: a dense matrix for each axis, applied one axis after another.
#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include <tenslet/ops/resample/parameters.hpp>

#include "reference/host_tensor.hpp"

namespace reference {

/// One spatial axis, `from_end` places before x, for one of tenslet's own seven modes.
class resampled_axis {
  using mode = tenslet::resample_mode;
  using coordinates = tenslet::coordinates;
  using rule = tenslet::nearest_rule;

public:
  resampled_axis(mode how, const tenslet::resample_parameters& given, std::size_t from_end,
                 std::int64_t input, std::int64_t output)
      : how_(how),
        given_(given),
        from_end_(from_end),
        input_(input),
        pad_(entry(given.pad_begin, 0)),
        length_(static_cast<number>(pad_ + input + entry(given.pad_end, 0))),
        resized_(static_cast<number>(entry(given.placement.extents, output))),
        scaled_(entry(given.scales, 0) != 0 ? length_ * entry(given.scales, 0) : resized_) {}

  /// The input positions of an output position, with their weights; nothing if it is filled.
  std::optional<std::vector<std::pair<std::int64_t, number>>> taps(std::int64_t output_position) const {
    const auto o = static_cast<number>(output_position - entry(given_.placement.begin, 0));
    const number c = center(o), ratio = length_ / scaled_;
    const bool outside_region =
        given_.coordinates == coordinates::tf_crop_and_resize && (c < 0 || c > length_ - 1);
    if (o < 0 || o >= resized_ || outside_region) return std::nullopt;

    const bool widened = given_.antialias || how_ == mode::lanczos || how_ == mode::area;
    const bool excludes =
        given_.exclude_outside || how_ == mode::lanczos || how_ == mode::caffe_bilinear || how_ == mode::area;
    const number width = widened ? std::max<number>(ratio, 1) : 1;
    std::vector<std::pair<std::int64_t, number>> found;
    number total = 0;
    for (auto whole = static_cast<std::int64_t>(c - 3 * width - 2);
         static_cast<number>(whole) < c + 3 * width + 2; ++whole) {
      const auto i = static_cast<number>(whole);
      const number clamped = std::clamp<number>(i, 0, length_ - 1);
      const number weight = how_ == mode::nearest      ? (i == neighbour(c, ratio) ? 1 : 0)
                            : excludes && i != clamped ? 0
                            : how_ == mode::area
                                ? std::max<number>(0, std::min(i + 1, (o + 1) * length_ / scaled_) -
                                                          std::max(i, o * length_ / scaled_))
                                : filter(whole_if_close(std::abs(i - c) / width));
      total += weight;
      const std::int64_t position = static_cast<std::int64_t>(clamped) - pad_;
      if (weight == 0 || position < 0 || position >= input_) continue;
      // A pixel that the edge repeats has one weight, whose sign an infinity takes.
      if (found.empty() || found.back().first != position) found.emplace_back(position, 0);
      found.back().second += weight;
    }
    if (total == 0) {  // The filter misses the source, and takes the nearer edge.
      const std::int64_t edge = (c < 0 ? 0 : static_cast<std::int64_t>(length_) - 1) - pad_;
      if (edge >= 0 && edge < input_) found.emplace_back(edge, total = 1);
    }
    for (auto& tap : found) tap.second /= total;
    return found;
  }

private:
  template <class Value>
  Value entry(const tenslet::per_axis<Value>& list, std::type_identity_t<Value> otherwise) const {
    return from_end_ < list.size() ? list[list.size() - 1 - from_end_] : otherwise;
  }

  /// One division each, so that a tie is exact.
  number center(number o) const {
    const coordinates kind = given_.coordinates.value_or(
        how_ == mode::bilinear_interp ? coordinates::align_corners : coordinates::half_pixel);
    const number begin = entry(given_.region_begin, 0), end = entry(given_.region_end, 1);
    if (kind == coordinates::tf_crop_and_resize) {
      return resized_ > 1 ? (length_ - 1) * (begin * (resized_ - 1) + o * (end - begin)) / (resized_ - 1)
                          : (length_ - 1) * (begin + end) / 2;
    }
    if (kind == coordinates::align_corners) return resized_ > 1 ? o * (length_ - 1) / (resized_ - 1) : 0;
    if (scaled_ == length_) return o;
    if (kind == coordinates::asymmetric) return o * length_ / scaled_;
    if (kind == coordinates::tf_half_pixel_for_nn) return (o + 0.5L) * length_ / scaled_;
    if (kind == coordinates::pytorch_half_pixel && resized_ == 1) return 0;
    const number centring =
        kind == coordinates::half_pixel_symmetric ? length_ * (scaled_ - resized_) / 2 : 0;
    return ((o + 0.5L) * length_ - scaled_ / 2 + centring) / scaled_;
  }

  number neighbour(number c, number ratio) const {
    if (given_.nearest_rule == rule::round_prefer_floor) return std::ceil(c - 0.5L);
    if (given_.nearest_rule == rule::round_prefer_ceil) return std::floor(c + 0.5L);
    if (given_.nearest_rule == rule::floor) return std::floor(c);
    return given_.nearest_rule == rule::ceil || ratio > 1 ? std::ceil(c) : std::trunc(c);
  }

  /// A distance is a fraction whose divisor is below 2^30, so one this close to a whole number is whole.
  static number whole_if_close(number d) {
    return std::abs(d - std::round(d)) < 0x1p-32L ? std::round(d) : d;
  }

  number filter(number d) const {
    if (d == std::round(d)) return d == 0 ? 1 : 0;
    const number a = given_.cubic_coefficient, angle = std::numbers::pi_v<number> * d;
    if (how_ == mode::cubic) {
      return d < 1 ? (a + 2) * d * d * d - (a + 3) * d * d + 1 : d < 2 ? a * (d - 1) * (d - 2) * (d - 2) : 0;
    }
    if (how_ == mode::lanczos) return d < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
    return std::max<number>(0, 1 - d);
  }

  mode how_;
  const tenslet::resample_parameters& given_;
  std::size_t from_end_;
  std::int64_t input_, pad_;
  number length_, resized_, scaled_;
};

struct resampled {
  host_tensor exact;
  /// Bounds the error of summing in f32, in any order: a rounding for each tap and weight of each axis.
  number error;
};

inline resampled resample(tenslet::resample_mode mode, const tenslet::resample_parameters& given,
                          const host_tensor& input, const shape& extents) {
  host_tensor current = input;
  number gain = 1, roundings = 1, window = 1;
  std::vector<std::vector<bool>> is_filled(extents.size());
  for (std::size_t axis = extents.size() - 1; axis >= 2; --axis) {
    const resampled_axis along(mode, given, extents.size() - 1 - axis, input.extents[axis], extents[axis]);
    std::vector<std::vector<std::pair<std::int64_t, number>>> rows;
    number axis_gain = 1, longest = 1;
    for (std::int64_t position = 0; position < extents[axis]; ++position) {
      const auto taps = along.taps(position);
      is_filled[axis].push_back(!taps);
      rows.push_back(taps.value_or(decltype(rows)::value_type()));
      number sum = 0;
      for (const auto& tap : rows.back()) sum += std::abs(tap.second);
      axis_gain = std::max(axis_gain, sum);
      longest = std::max(longest, static_cast<number>(rows.back().size()));
    }
    gain *= axis_gain;
    // z and y may share one sum.
    window = axis + 1 == extents.size() ? 1 : window * longest;
    roundings += std::max(window, longest) + 3;

    shape next_extents = current.extents;
    next_extents[axis] = extents[axis];
    host_tensor next(next_extents);
    auto value = next.values.begin();
    for_each_index(next_extents, [&](shape index) {
      for (const auto& [position, weight] : rows[static_cast<std::size_t>(index[axis])]) {
        index[axis] = position;
        *value += weight * current[index];
      }
      ++value;
    });
    current = next;
  }
  const std::vector<float>& fill = given.fill.values();
  for_each_index(extents, [&](const shape& index) {
    for (std::size_t axis = 2; axis < extents.size(); ++axis) {
      if (is_filled[axis][static_cast<std::size_t>(index[axis])])
        current[index] = fill[fill.size() == 1 ? 0 : static_cast<std::size_t>(index[1])];
    }
  });
  return {current, mode == tenslet::resample_mode::nearest
                       ? 0
                       : roundings * 0x1p-24L * gain * input.largest_magnitude()};
}

}  // namespace reference
