// The windows of an axis, as a formula that kernels evaluate. See kernels/resample/windows/formulas.h.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <tenslet/core/arithmetic.hpp>
#include <tenslet/kernels/resample/windows/formulas.hpp>
#include <tenslet/ops/resample/windows/filter.hpp>

namespace tenslet::detail {

/// The filter's `center_line` in 64-bit fixed point. That is precise enough to weigh pixels, but at a tie it
/// could pick another pixel than the filter does. So for a filter that picks, each output position also gets
/// four bits that correct the line.
class window_formula {
public:
  window_formula(axis_filter filter, const axis_mapping& along, std::int64_t least_taps) {
    std::int64_t begin = along.shown_begin(), end = along.shown_end();
    while (begin < end && filter.fills(begin)) ++begin;
    while (begin < end && filter.fills(end - 1)) --end;
    terms_.input = static_cast<int>(along.input);
    terms_.source_begin = static_cast<int>(along.source_begin);
    terms_.length = static_cast<int>(along.length);
    terms_.placed_begin = static_cast<int>(along.placed_begin);
    terms_.begin = static_cast<int>(begin);
    terms_.end = static_cast<int>(end);
    terms_.taps = static_cast<int>(std::max(filter.most_taps(), least_taps));
    terms_.fills_outside = along.fills_outside ? 1 : 0;
    terms_.enlarges_area = filter.enlarges_area() ? 1 : 0;
    if (filter.picks()) corrections_.resize(static_cast<std::size_t>(ceil_divide(along.output, 8)));
    if (begin >= end) return;

    terms_.width = static_cast<float>(filter.width());
    terms_.growth = static_cast<float>(1 / along.ratio());
    set_line(filter.line_between(begin, end - 1));
    for (std::int64_t position = 0; filter.picks() && position < end; ++position) {
      const double center = filter.next(position).center;
      if (position >= begin) correct(position, center);
    }
  }

  std::int64_t taps() const { return terms_.taps; }

  /// The furthest that a window can move over this many output positions.
  std::int64_t advance_over(std::int64_t positions) const {
    // At either end, a centre below 2^26 may have been rounded to float, and then corrected.
    constexpr std::int64_t roundings = 16;
    const auto steps = static_cast<std::int64_t>(std::abs(slope_) * static_cast<double>(positions));
    return std::clamp<std::int64_t>(terms_.input - taps(), 0, steps + roundings);
  }

  /// For an item whose words hold these `corrections` from `corrections_start` on.
  kernel::axis_formula terms(std::size_t corrections_start) const {
    kernel::axis_formula placed = terms_;
    placed.corrections = static_cast<int>(corrections_start);
    return placed;
  }

  const std::vector<std::uint32_t>& corrections() const { return corrections_; }

private:
  /// Keeps as many bits behind the point as cannot overflow. The slope gets 32 more, so that a framework's
  /// slope loses none.
  void set_line(const center_line& line) {
    const double bound = std::abs(line.slope) * terms_.end + std::abs(line.intercept) + 1;
    terms_.point = 61 - std::ilogb(bound);
    slope_ = line.slope;
    const double half_slope = std::ldexp(line.slope, terms_.point - 1), whole = std::floor(half_slope);
    terms_.half_slope = static_cast<std::uint64_t>(static_cast<std::int64_t>(whole));
    terms_.half_slope_rest = static_cast<std::uint32_t>(std::min((half_slope - whole) * 0x1p32, 0x1p32 - 1));
    terms_.intercept = static_cast<std::uint64_t>(std::llround(std::ldexp(line.intercept, terms_.point)));
    terms_.middle_bits = line.rounds_middle ? 24 : line.rounds_center ? 53 : 0;
    terms_.center_bits = line.rounds_center ? 24 : 53;
  }

  /// Three bits hold the whole part of `center`, modulo 8. The fourth is set if it has a fraction.
  void correct(std::int64_t position, double center) {
    const auto whole = static_cast<std::int64_t>(center);
    const std::int64_t output = position + terms_.placed_begin;
    const auto code = static_cast<std::uint32_t>(whole % 8 + (static_cast<double>(whole) != center ? 8 : 0));
    corrections_[static_cast<std::size_t>(output / 8)] |= code << output % 8 * 4;
  }

  kernel::axis_formula terms_{};
  double slope_ = 0;
  std::vector<std::uint32_t> corrections_;
};

}  // namespace tenslet::detail
