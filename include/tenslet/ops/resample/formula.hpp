// The windows of an axis, as a formula that kernels evaluate. See kernels/resample/formula_taps.cl.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include <tenslet/core/arithmetic.hpp>
#include <tenslet/ops/resample/filter.hpp>

namespace tenslet::detail {

/// The filter's `center_line` in 64-bit fixed point. That is enough to weigh pixels, but not to pick one at a
/// tie as the filter does. So where it picks, each output position has four bits that correct the line.
class tap_formula {
public:
  /// The kernel's `axis_formula`.
  struct terms {
    std::int64_t intercept, half_slope;
    std::uint32_t half_slope_rest;
    std::int32_t point, middle_bits, center_bits;
    std::int32_t input, source_begin, length, placed_begin, begin, end, taps, corrections;
    float width, growth;
    std::int32_t fills_outside, enlarges_area;
  };
  using term_words = std::array<std::int32_t, sizeof(terms) / 4>;

  tap_formula(axis_filter filter, const axis_mapping& along, std::int64_t least_taps) {
    std::int64_t begin = along.shown_begin(), end = along.shown_end();
    while (begin < end && filter.fills(begin)) ++begin;
    while (begin < end && filter.fills(end - 1)) --end;
    const auto word = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
    terms_.input = word(along.input), terms_.source_begin = word(along.source_begin);
    terms_.length = word(along.length), terms_.placed_begin = word(along.placed_begin);
    terms_.begin = word(begin), terms_.end = word(end);
    terms_.taps = word(std::max(filter.most_taps(), least_taps));
    terms_.fills_outside = along.fills_outside ? 1 : 0, terms_.enlarges_area = filter.enlarges_area() ? 1 : 0;
    if (filter.picks()) corrections_.resize(static_cast<std::size_t>(ceil_divide(along.output, 8)));
    if (begin >= end) return;

    terms_.width = static_cast<float>(filter.width()), terms_.growth = static_cast<float>(1 / along.ratio());
    set_line(filter.line_between(begin, end - 1));
    for (std::int64_t position = 0; filter.picks() && position < end; ++position) {
      const double center = filter.next(position).center;
      if (position >= begin) correct(position, center);
    }
  }

  std::int64_t taps() const { return terms_.taps; }

  /// How far apart two windows can start that are `positions` apart.
  std::int64_t advance_over(std::int64_t positions) const {
    constexpr std::int64_t roundings = 16;  // At either end: to a float below 2^26, and a correction.
    const auto steps = static_cast<std::int64_t>(std::abs(slope_) * static_cast<double>(positions));
    return std::clamp<std::int64_t>(terms_.input - taps(), 0, steps + roundings);
  }

  /// Writes the terms at `place` of the words of an item that starts at `item`, and appends the corrections.
  void write(std::vector<std::int32_t>& words, std::size_t item, std::size_t place) const {
    terms placed = terms_;
    placed.corrections = static_cast<std::int32_t>(words.size() - item);
    const auto own = std::bit_cast<term_words>(placed);
    std::copy(own.begin(), own.end(), &words[item + place]);
    words.insert(words.end(), corrections_.begin(), corrections_.end());
  }

private:
  /// The line is `half_slope * (2 * position + 1) + intercept`, with as many bits behind the point as cannot
  /// overflow. The slope has 32 more, so that a framework's loses none.
  void set_line(const center_line& line) {
    const double bound = std::abs(line.slope) * terms_.end + std::abs(line.intercept) + 1;
    terms_.point = 61 - std::ilogb(bound);
    slope_ = line.slope;
    const double half_slope = std::ldexp(line.slope, terms_.point - 1), whole = std::floor(half_slope);
    terms_.half_slope = static_cast<std::int64_t>(whole);
    terms_.half_slope_rest = static_cast<std::uint32_t>(std::min((half_slope - whole) * 0x1p32, 0x1p32 - 1));
    terms_.intercept = std::llround(std::ldexp(line.intercept, terms_.point));
    terms_.middle_bits = line.rounds_middle ? 24 : line.rounds_center ? 53 : 0;
    terms_.center_bits = line.rounds_center ? 24 : 53;
  }

  /// Three bits name the whole part of `center` modulo 8; the fourth says that it has a fraction.
  void correct(std::int64_t position, double center) {
    const auto whole = static_cast<std::int64_t>(center);
    const std::int64_t output = position + terms_.placed_begin;
    const auto code = static_cast<std::uint32_t>(whole % 8 + (static_cast<double>(whole) != center ? 8 : 0));
    corrections_[static_cast<std::size_t>(output / 8)] |= code << output % 8 * 4;
  }

  terms terms_{};
  double slope_ = 0;
  std::vector<std::uint32_t> corrections_;
};

}  // namespace tenslet::detail
