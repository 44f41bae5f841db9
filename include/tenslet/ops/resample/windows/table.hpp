// The windows of an axis, as a table. See kernels/resample/windows/tables.h.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <tenslet/core/arithmetic.hpp>
#include <tenslet/kernels/resample/windows/tables.hpp>
#include <tenslet/ops/resample/windows/filter.hpp>

namespace tenslet::detail {

/// Kernels test no bounds: the weights of taps past an edge are added to the edge's, and every window is
/// shifted to lie inside the input. Along the axis, windows never change the direction in which they move.
///
/// On a framework's 8-bit path the weights are fixed-point numbers. Those of Pillow and PyTorch are the
/// framework's own, so a kernel that sums integers gets its bytes exactly.
class window_table {
public:
  /// If the input is shorter than `least_taps`, windows do reach past its end, with weights of zero.
  window_table(axis_filter filter, const axis_mapping& along, std::int64_t least_taps) : taps_(least_taps) {
    if (filter.rule().on_bytes && !filter.rule().picks()) fraction_bits_ = fraction_bits_for(filter, along);
    std::vector<axis_filter::span> spans;
    for (std::int64_t position = 0; position < along.shown_end(); ++position) {
      const axis_filter::span taps = filter.next(position);
      if (position < along.shown_begin()) continue;
      spans.push_back(taps);
      taps_ = std::max(taps_, std::min(taps.last - taps.first + 1, along.input));
    }
    words_.resize(index_of(along.output));
    for (std::int64_t position = 0; position < along.output && !spans.empty(); ++position) {
      const std::int64_t shown = position - along.placed_begin - along.shown_begin();
      const std::int64_t nearest_shown = std::clamp<std::int64_t>(shown, 0, std::ssize(spans) - 1);
      set(position, filter, along, spans[static_cast<std::size_t>(nearest_shown)], shown == nearest_shown);
    }
  }

  /// Entries are padded with zeros to whole 16 bytes.
  static constexpr std::int64_t entry_words(std::int64_t taps) {
    return round_up(kernel::ENTRY_WEIGHTS + taps, 4);
  }

  std::int64_t taps() const { return taps_; }
  std::int64_t first(std::int64_t position) const { return words_[index_of(position) + kernel::ENTRY_FIRST]; }
  float coverage(std::int64_t position) const { return real(position, kernel::ENTRY_COVERAGE); }
  float weight(std::int64_t position, std::int64_t tap) const {
    return real(position, kernel::ENTRY_WEIGHTS + tap);
  }

  std::int64_t positions() const { return static_cast<std::int64_t>(words_.size() / index_of(1)); }
  /// The weight of an input position under the window.
  float weight_at(std::int64_t position, std::int64_t input) const {
    return weight(position, input - first(position));
  }

  struct range {
    std::int64_t begin = 0, end = 0;
  };

  /// The input positions of a window, from the first that has a weight to the last. {0, 0} if none has.
  range weighted(std::int64_t position) const {
    range taps{0, taps_};
    while (taps.end > 0 && weight(position, taps.end - 1) == 0) --taps.end;
    if (taps.end == 0) return {};
    while (weight(position, taps.begin) == 0) ++taps.begin;
    return {first(position) + taps.begin, first(position) + taps.end};
  }

  /// Whether each output position is one input position, or the fill value.
  bool only_copies() const {
    for (std::int64_t position = 0; position < positions(); ++position) {
      const auto [begin, end] = weighted(position);
      if (coverage(position) != 0 &&
          (coverage(position) != 1 || end != begin + 1 || weight_at(position, begin) != 1))
        return false;
    }
    return true;
  }

  bool starts_are_even() const {
    for (std::int64_t position = 0; position < positions(); ++position) {
      if (first(position) % 2 != 0) return false;
    }
    return true;
  }

  /// Weights are whole multiples of 2 to the minus this. 0 if they are any floats.
  int fraction_bits() const { return fraction_bits_; }

  /// 1 if each window starts where the one before does, or one position further; 2 if, besides, no two
  /// neighbours both advance; otherwise 0.
  int pace() const {
    int found = 2;
    for (std::int64_t position = 1; index_of(position) < words_.size(); ++position) {
      const std::int64_t step = first(position) - first(position - 1);
      if (step != 0 && step != 1) return 0;
      if (position > 1 && first(position) - first(position - 2) == 2) found = 1;
    }
    return found;
  }

  /// Returns where in `words` the table now lies.
  kernel::axis_table append_to(std::vector<std::int32_t>& words, bool transposed) const {
    const std::size_t entry = index_of(1), positions = words_.size() / entry, start = words.size();
    words.resize(start + words_.size());
    for (std::size_t each = 0; each < words_.size(); ++each)
      words[start + (transposed ? each % entry * positions + each / entry : each)] = words_[each];
    return {.start = static_cast<std::int64_t>(start),
            .step = static_cast<std::int64_t>(transposed ? positions : entry),
            .taps = taps_};
  }

private:
  /// Pillow has 22. PyTorch has as many as leave its greatest weight in 16 bits, and that is also precise
  /// enough for OpenCV's results, unless its area has thousands of taps.
  static int fraction_bits_for(axis_filter filter, const axis_mapping& along) {
    if (filter.rule().like == arithmetic::opencv && filter.breadth() > 1024) return 0;
    int bits = 22;
    if (filter.rule().like == arithmetic::pillow || along.length == 0) return bits;
    for (std::int64_t position = 0; position < along.resized; ++position) {
      const axis_filter::span taps = filter.next(position);
      double total = 0, pixel = 0, greatest = 0;
      for (std::int64_t tap = taps.first; tap <= taps.last; ++tap) {
        const double weight = filter.weight(taps, tap);
        total += weight;
        pixel += weight;
        // An edge pixel also has the weights of the taps beyond it.
        if (tap < taps.last && (tap < 0 || tap >= along.length - 1)) continue;
        greatest = std::max(greatest, std::exchange(pixel, 0));
      }
      while (std::round(std::ldexp(total > 0 ? greatest / total : 1, bits)) > INT16_MAX) --bits;
    }
    return bits;
  }

  double rounded(double weight) const {
    return fraction_bits_ == 0 ? weight
                               : std::ldexp(std::round(std::ldexp(weight, fraction_bits_)), -fraction_bits_);
  }

  float real(std::int64_t position, std::int64_t word) const {
    return std::bit_cast<float>(words_[index_of(position) + static_cast<std::size_t>(word)]);
  }

  std::size_t index_of(std::int64_t position) const {
    return static_cast<std::size_t>(position * entry_words(taps_));
  }

  void set(std::int64_t position, const axis_filter& filter, const axis_mapping& along,
           const axis_filter::span& taps, bool is_shown) {
    const auto in_input = [&](std::int64_t tap) {
      const std::int64_t place = along.source_begin + std::clamp<std::int64_t>(tap, 0, along.length - 1);
      return along.is_reversed ? along.input - 1 - place : place;
    };
    const auto word = [&](std::int64_t row) -> std::int32_t& {
      return words_[index_of(position) + static_cast<std::size_t>(row)];
    };
    const std::int64_t first =
        std::max<std::int64_t>(0, std::min({in_input(taps.first), in_input(taps.last), along.input - taps_}));
    word(kernel::ENTRY_FIRST) = static_cast<std::int32_t>(first);
    if (!is_shown || taps.is_filled) return;

    weights_.assign(static_cast<std::size_t>(taps_), 0);
    double total = 0, outside = 0;
    const auto add = [&](std::int64_t tap, double weight) {
      const std::int64_t from = in_input(tap);
      total += weight;
      if (from < 0 || from >= along.input) {
        outside += weight;
      } else if (!filter.drops(weight)) {
        weights_[static_cast<std::size_t>(from - first)] += weight;
      }
    };
    for (std::int64_t tap = taps.first; tap <= taps.last; ++tap) add(tap, filter.weight(taps, tap));
    // Where the filter misses the source, the nearer edge takes all the weight.
    if (total == 0) add(std::llround(taps.center), 1);
    const auto bits = [](double value) { return std::bit_cast<std::int32_t>(static_cast<float>(value)); };
    word(kernel::ENTRY_COVERAGE) = bits(along.fills_outside ? 1 - outside / total : 1);
    for (std::int64_t tap = 0; tap < taps_; ++tap)
      word(kernel::ENTRY_WEIGHTS + tap) = bits(rounded(weights_[static_cast<std::size_t>(tap)] / total));
  }

  std::int64_t taps_;
  int fraction_bits_ = 0;
  std::vector<std::int32_t> words_;
  std::vector<double> weights_;
};

}  // namespace tenslet::detail
