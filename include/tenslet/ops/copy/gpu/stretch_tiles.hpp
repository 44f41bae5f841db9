// Chooses the tile of copy_stretches.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include <tenslet/ops/copy/gpu/strands.hpp>
#include <tenslet/plan/banks.hpp>

namespace tenslet::detail::for_copy_stretches {

inline constexpr std::int64_t chunk_bytes = 16, halvings = 4;

/// One side of a tile, and how it lies in its stage.
struct staged_side {
  /// The elements in a stretch, and the box of the stretches' starts.
  std::int64_t length = 1;
  strand_numbers starts{};
  strand_numbers strides{};
  std::int64_t bytes = 0;
};

/// Stretches share no chunk, and each stride equals the tensor's modulo a chunk.
inline staged_side stage(const strand_side& side, const strand_numbers& tile, std::int64_t spread = 0) {
  const std::int64_t chunk = chunk_bytes / side.bytes;
  staged_side made{.starts = tile};
  std::int64_t size = 1;
  for (const std::size_t each : side.order) {
    std::int64_t& stride = made.strides[each];
    if (size == made.length && side.strides[each] == size) {
      stride = size;
      made.length *= std::exchange(made.starts[each], 1);
    } else {
      const std::int64_t rest = side.strides[each] % chunk;
      stride = round_up(size + chunk - 1 - rest, chunk) + rest + spread * chunk;
    }
    size += (tile[each] - 1) * stride;
  }
  made.bytes = round_up(size + chunk - 1, chunk) * side.bytes;
  return made;
}

/// Halves the tile again and again, where that repeats the fewest elements. `places` is what is left.
struct halved_tile {
  strand_numbers places{};
  std::array<strand_numbers, halvings> distances{};
};

inline halved_tile halve(const strand_numbers& tile) {
  halved_tile made{tile};
  const auto rank = [](std::int64_t steps) { return std::pair(steps % 2 == 0, steps); };
  for (strand_numbers& distance : made.distances) {
    const auto best =
        std::max_element(made.places.begin(), made.places.end(),
                         [&](std::int64_t one, std::int64_t other) { return rank(one) < rank(other); });
    distance[static_cast<std::size_t>(best - made.places.begin())] = *best / 2;
    *best -= *best / 2;
  }
  return made;
}

/// A tile, and by how many steps it overlaps the next one along each strand.
struct tile_shape {
  strand_numbers size{}, overlap{};

  std::int64_t distance(std::size_t strand) const { return size[strand] - overlap[strand]; }
  std::int64_t count(const stranded_copy& copy, std::size_t strand) const {
    return ceil_divide(copy.steps[strand] - overlap[strand], distance(strand));
  }
};

/// Whether all stretches of all tiles are made of whole sectors.
inline bool fills_sectors(const stranded_copy& copy, const strand_side& side, const tile_shape& tile,
                          const staged_side& staged, std::int64_t sector_bytes) {
  std::int64_t bits = side.origin | staged.length;
  for (const std::size_t each : side.order) {
    if (staged.starts[each] > 1) bits |= side.strides[each];
    if (tile.size[each] < copy.steps[each])
      bits |= tile.distance(each) * side.strides[each] |
              (copy.steps[each] - tile.size[each]) * side.strides[each];
  }
  return bits * side.bytes % sector_bytes == 0;
}

/// The same tile, longer by a sector where the next one continues its stretches in the output.
inline tile_shape overlapping(const stranded_copy& copy, const strand_numbers& size,
                              std::int64_t sector_bytes) {
  tile_shape made{size};
  const std::size_t strands = copy.output.strands_in_run(size);
  for (const std::size_t each : std::span(copy.output.order).first(strands)) {
    const std::int64_t steps = ceil_divide(sector_bytes / copy.output.bytes - 1, copy.output.strides[each]);
    const std::int64_t longer = round_up(size[each] + steps, 2);
    if (longer < copy.steps[each]) made.size[each] = longer, made.overlap[each] = steps;
  }
  return made;
}

/// Costs are guesses, in bytes of traffic: to start a group, to store a stretch, and to store a part of a
/// sector.
inline constexpr double group_cost = 3072, store_cost = 24, end_cost = 120;
/// Stages of this many bytes would double the time, since they leave room for fewer groups.
inline constexpr double crowding_bytes = 400'000;

/// What it costs to load a stretch, besides its elements. Wide elements leave the memory less time for that.
constexpr double load_cost(std::int64_t element_bytes, bool is_aligned) {
  return static_cast<double>(std::min<std::int64_t>(24 + 16 * element_bytes, 96)) / (is_aligned ? 2 : 1);
}

/// Of the whole box. Infinite if the stages pass `room` bytes, or offsets in a tile would not fit an int.
inline double cost_of(const stranded_copy& copy, const tile_shape& tile, std::int64_t room,
                      std::int64_t sector_bytes) {
  const staged_side from = stage(copy.input, tile.size), to = stage(copy.output, tile.size);
  strand_numbers last = tile.size;
  for (std::int64_t& steps : last) --steps;
  if (from.bytes + to.bytes > room ||
      std::max(offset_of(last, copy.input.strides), offset_of(last, copy.output.strides)) > INT32_MAX / 2)
    return HUGE_VAL;
  double tiles = 1, ends = fills_sectors(copy, copy.output, tile, to, sector_bytes) ? 0 : 2;
  for (const std::size_t each : copy.input.order) {
    tiles *= static_cast<double>(tile.count(copy, each));
    if (tile.overlap[each] > 0) ends /= static_cast<double>(tile.count(copy, each));
  }
  const std::int64_t moves = round_up(volume_of(halve(tile.size).places), team_size) << halvings;
  const auto elements =
      static_cast<double>(volume_of(tile.size) * (copy.input.bytes + copy.output.bytes) + moves);
  const double loads = static_cast<double>(volume_of(from.starts)) *
                       load_cost(copy.input.bytes, fills_sectors(copy, copy.input, tile, from, sector_bytes));
  const double stores = static_cast<double>(volume_of(to.starts)) * (store_cost + ends * end_cost);
  return tiles * (group_cost + elements + loads + stores) *
         (1 + static_cast<double>(from.bytes + to.bytes) / crowding_bytes);
}

/// Widens `box` to about the first `length` elements in a side's order of memory. A strand that is cut is cut
/// into nearly equal pieces, whose lengths are multiples of `grain` if they are that long.
inline strand_numbers covering(const stranded_copy& copy, const strand_side& side, std::int64_t length,
                               std::int64_t grain, strand_numbers box) {
  for (const std::size_t each : side.order) {
    const std::int64_t all = copy.steps[each], piece = ceil_divide(all, ceil_divide(all, length));
    box[each] = std::max(box[each], std::min(all, round_up(piece, piece > grain / 2 ? grain : 1)));
    length /= all;
    if (length <= 1) break;
  }
  return box;
}

/// Gives nothing if no tile fits into `room` bytes.
inline std::optional<tile_shape> cheapest_tile(const stranded_copy& copy, std::int64_t room,
                                               std::int64_t sector_bytes) {
  const std::int64_t capacity =
      std::min(room / (copy.input.bytes + copy.output.bytes), 2 * volume_of(copy.steps));
  std::optional<tile_shape> best;
  double least = HUGE_VAL;
  strand_numbers single{};
  single.fill(1);
  for (const std::int64_t grain : {4, 32}) {
    strand_numbers read{};
    for (std::int64_t from = 1; from <= capacity; from += ceil_divide(from, 5)) {
      const strand_numbers wider = covering(copy, copy.input, from, grain, single);
      if (std::exchange(read, wider) == wider) continue;
      strand_numbers tried{};
      for (std::int64_t to = 1; to <= capacity; to += ceil_divide(to, 5)) {
        const strand_numbers tile = covering(copy, copy.output, to, grain, read);
        if (volume_of(tile) > capacity) break;
        if (std::exchange(tried, tile) == tile) continue;
        for (const tile_shape& made : {tile_shape{tile}, overlapping(copy, tile, sector_bytes)}) {
          if (const double cost = cost_of(copy, made, room, sector_bytes); cost < least)
            best = made, least = cost;
        }
      }
    }
  }
  return best;
}

}  // namespace tenslet::detail::for_copy_stretches
