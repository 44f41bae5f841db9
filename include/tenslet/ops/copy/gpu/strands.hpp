// A copy as a box of strands: axes, cut at their blocks so that each has one stride on either side.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <tenslet/ops/copy/merged.hpp>

namespace tenslet::detail {

/// Blocks can cut two axes on each side.
inline constexpr std::size_t most_strands = maximum_rank + 4;

/// A number for each strand: a position, the size of a box, or strides.
using strand_numbers = std::array<std::int64_t, most_strands>;

inline std::int64_t offset_of(const strand_numbers& position, const strand_numbers& strides) {
  return std::inner_product(position.begin(), position.end(), strides.begin(), std::int64_t{0});
}

inline std::int64_t volume_of(const strand_numbers& box) {
  return std::accumulate(box.begin(), box.end(), std::int64_t{1}, capped_product);
}

struct strand_side {
  std::int64_t origin = 0, bytes = 0;
  strand_numbers strides{};
  /// The strands, innermost first.
  std::vector<std::size_t> order{};

  /// How many of the strands in `order` make one unbroken run, if they have these steps.
  std::size_t strands_in_run(const strand_numbers& steps) const {
    std::size_t count = 0;
    std::int64_t length = 1;
    while (count < order.size() && strides[order[count]] == length) length *= steps[order[count++]];
    return count;
  }

  /// The positions of a box, in the order of memory.
  std::vector<strand_numbers> positions_in(const strand_numbers& box) const {
    std::vector<strand_numbers> all(static_cast<std::size_t>(volume_of(box)));
    for (std::size_t number = 1; number < all.size(); ++number) {
      all[number] = all[number - 1];
      for (const std::size_t each : order) {
        if (++all[number][each] < box[each]) break;
        all[number][each] = 0;
      }
    }
    return all;
  }
};

/// 64 features that go from blocks of 4 to blocks of 16 are three strands: 4 steps of 1, 4 of 4, and 4 of 16.
struct stranded_copy {
  strand_side input, output;
  coordinate corner{};
  /// A strand that is not used has one step.
  strand_numbers steps{};
  /// A step is `units` positions along `axes`.
  strand_numbers units{};
  std::array<axis, most_strands> axes{};

  coordinate coordinate_of(const strand_numbers& position) const {
    coordinate at{};
    for (const std::size_t each : input.order) at[slot(axes[each])] += position[each] * units[each];
    return at;
  }
};

/// The box of `extents` from `corner` on. Gives nothing unless each axis is made of whole blocks, or lies in
/// one.
inline std::optional<stranded_copy> strands_of(const merged_copy& copy, const coordinate& corner,
                                               const coordinate& extents) {
  stranded_copy made{{copy.input.offset_of(corner), copy.input.bytes()},
                     {copy.output.offset_of(corner), copy.output.bytes()},
                     corner};
  made.steps.fill(1);
  std::size_t count = 0;
  for (const axis which : tensor_axes) {
    const axis_addressing &from = copy.input[which], &to = copy.output[which];
    const auto [smaller, larger] = std::minmax(from.block, to.block);
    const std::int64_t all = extents[slot(which)];
    if (all > 1 && (from.pad_begin % from.block != 0 || to.pad_begin % to.block != 0)) return std::nullopt;
    std::int64_t unit = 1;
    for (const std::int64_t covered : {std::min(smaller, all), std::min(larger, all), all}) {
      if (covered == unit) continue;
      if (covered % unit != 0) return std::nullopt;
      made.input.strides[count] = from.term(unit) - from.term(0);
      made.output.strides[count] = to.term(unit) - to.term(0);
      made.steps[count] = covered / unit;
      made.units[count] = std::exchange(unit, covered);
      made.axes[count++] = which;
    }
  }
  for (strand_side* side : {&made.input, &made.output}) {
    side->order.resize(count);
    std::iota(side->order.begin(), side->order.end(), std::size_t{0});
    std::stable_sort(side->order.begin(), side->order.end(), [&](std::size_t one, std::size_t other) {
      return side->strides[one] < side->strides[other];
    });
  }
  return made;
}

/// Boxes that cover the output with its block tails: the whole blocks of an axis, and what is left of it. The
/// first box has all whole blocks. The list is empty if there are no such boxes.
inline std::vector<stranded_copy> stranded_parts(const merged_copy& copy) {
  std::vector<std::pair<coordinate, coordinate>> boxes{{{}, copy.stored}};
  for (const axis which : tensor_axes) {
    const std::int64_t all = copy.stored[slot(which)],
                       rest = all % std::max(copy.input[which].block, copy.output[which].block);
    if (rest == 0 || rest == all) continue;
    for (std::size_t each = 0, count = boxes.size(); each < count; ++each) {
      boxes.emplace_back(line_along(which, all - rest, boxes[each].first),
                         line_along(which, rest, boxes[each].second));
      boxes[each].second[slot(which)] -= rest;
    }
  }
  std::vector<stranded_copy> parts;
  for (const auto& [corner, extents] : boxes) {
    std::optional<stranded_copy> part = strands_of(copy, corner, extents);
    if (!part) return {};
    parts.push_back(std::move(*part));
  }
  return parts;
}

/// How far apart a side's unbroken runs start, in bytes.
inline std::int64_t run_pitch(const stranded_copy& copy, const strand_side& side) {
  const std::size_t count = side.strands_in_run(copy.steps);
  return count < side.order.size() ? side.strides[side.order[count]] * side.bytes : size_limit;
}

/// Why copy_stretches would be slower than copy_tiles, or nothing.
inline std::string_view slowness_of_stretches(const merged_copy& merged,
                                              const std::vector<stranded_copy>& parts) {
  constexpr std::int64_t short_pitch = 64, shared_pitch = 1024, long_row = 48;
  const stranded_copy& first = parts.front();
  if (!merged.deserves_own_program()) return "its tables would not repay a small tensor";
  if (std::min(run_pitch(first, first.input), run_pitch(first, first.output)) < short_pitch)
    return "short runs lie close together, between padding";
  const std::size_t innermost = slot(merged.output.innermost());
  if (parts.back().corner[innermost] > 0 && run_pitch(first, first.output) < shared_pitch)
    return "two launches would share the output's short rows";
  // Wide elements come close to the speed of memory even if they move one by one.
  if (std::max(merged.input.bytes(), merged.output.bytes()) >= 4 && parts.size() > 1)
    return "wide elements would not repay a second launch";
  if (merged.input.bytes() >= 4 && (merged.has_varying_epilogue() || merged.stored[innermost] < long_row))
    return "wide elements gain only on long rows, without operands to load";
  return {};
}

/// Whether a kernel that would make narrow or unaligned accesses should leave the copy to copy_stretches.
/// That one pays for a block tail as for elements, and loads the epilogue's operands for each element.
inline bool suits_stretches(const merged_copy& merged) {
  if (merged.has_varying_epilogue() || volume_of(merged.stored) / 8 > volume_of(merged.extent) / 7)
    return false;
  const std::vector<stranded_copy> parts = stranded_parts(merged);
  return !parts.empty() && slowness_of_stretches(merged, parts).empty();
}

}  // namespace tenslet::detail
