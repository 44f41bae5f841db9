// The tile that an item of a CPU copy moves.
#pragma once

#include <algorithm>
#include <bit>

#include <tenslet/ops/copy/merged.hpp>

namespace tenslet::detail {

/// Doubles the tile, each time for the side with the shorter runs, until it has the tiling's number of
/// elements. Variant 1 stops at a quarter of that number, and variant 2 at four times as many.
inline coordinate grow_tile(const merged_copy& copy, const target& where) {
  const std::int64_t capacity = where.tiling.tile / 4 *
                                (where.variant == 0   ? 4
                                 : where.variant == 1 ? 1
                                                      : 16);
  coordinate tile = line_along(axis::x, 1);
  const auto grow = [&](axis which) {
    if (which == axis::plane) return false;
    const coordinate larger =
        line_along(which, std::min(2 * tile[slot(which)], copy.stored[slot(which)]), tile);
    if (volume_of(larger) > capacity) return false;
    tile = larger;
    return true;
  };
  for (bool growing = true; growing;) {
    const unbroken_run from = run_in(copy.input, tile, copy.extent),
                       to = run_in(copy.output, tile, copy.stored);
    const bool input_first = from.length * copy.input.bytes() < to.length * copy.output.bytes();
    growing = grow(input_first ? from.limit : to.limit) || grow(input_first ? to.limit : from.limit);
  }
  return tile;
}

/// A line does not leave a block.
inline std::int64_t line_length(const merged_copy& copy, const coordinate& tile, axis along) {
  std::int64_t length = tile[slot(along)];
  const std::int64_t extent = copy.stored[slot(along)];
  while (!is_even_in_tile(copy.input[along], length, extent) ||
         !is_even_in_tile(copy.output[along], length, extent)) {
    length = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length - 1)));
  }
  return length;
}

/// In bytes, on both sides. Tiles follow one another in the output's order.
inline std::array<std::int64_t, 2> distance_to_next(const merged_copy& copy, const coordinate& tile) {
  for (const level& each : std::span(copy.output.levels.data(), copy.output.level_count)) {
    const std::int64_t size = tile[slot(each.along)];
    if (size >= copy.stored[slot(each.along)] || (each.block > 1 && size >= each.block)) continue;
    const auto bytes = [&](const copy_side& side) {
      return (side[each.along].term(size) - side[each.along].term(0)) * side.bytes();
    };
    return {bytes(copy.input), bytes(copy.output)};
  }
  return {};
}

}  // namespace tenslet::detail
