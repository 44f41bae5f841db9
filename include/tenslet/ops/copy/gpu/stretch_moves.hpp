// Arranges the stages of copy_stretches, and the items that move a tile between them, so that they seldom
// meet in a bank.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tenslet/ops/copy/gpu/stretch_tiles.hpp>

namespace tenslet::detail::for_copy_stretches {

/// A stage may spread its stretches over the banks by up to this many chunks between them.
inline constexpr std::int64_t most_spread = 3;

/// How the items move a tile from one stage to the other.
struct move_plan {
  std::vector<strand_numbers> places;
  staged_side from{}, to{};
};

/// `places` are in the input's order, in rows of `row` places. Keeps sets of `together` neighbours side by
/// side, and sorts the sets in the output's order.
inline std::vector<strand_numbers> interleaved(const std::vector<strand_numbers>& places,
                                               const strand_side& output, std::size_t row,
                                               std::size_t together) {
  std::vector<std::pair<std::int64_t, std::size_t>> keys;
  keys.reserve(places.size());
  for (std::size_t each = 0; each < places.size(); ++each)
    keys.emplace_back(offset_of(places[each - each % row % together], output.strides), each);
  std::sort(keys.begin(), keys.end());
  std::vector<strand_numbers> sorted;
  sorted.reserve(keys.size());
  for (const auto& key : keys) sorted.push_back(places[key.second]);
  return sorted;
}

/// The bank turns of a sample of teams, at every place in a word at which a stage can start.
inline std::int64_t sampled_turns(const std::vector<strand_numbers>& places, const staged_side& staged,
                                  std::int64_t bytes) {
  constexpr std::size_t samples = 8, team = team_size;
  std::int64_t turns = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t first = places.size() * sample / samples / team * team;
    team_access offsets{};
    for (std::size_t item = 0; item < team; ++item) {
      offsets[item] = (offset_of(places[std::min(first + item, places.size() - 1)], staged.strides) +
                       static_cast<std::int64_t>(sample)) *
                      bytes;
    }
    turns += bank_turns(offsets);
  }
  return turns;
}

/// The order of places, and the spread of each stage, with the fewest bank turns. Each stage may grow by
/// `spare` bytes.
inline move_plan quickest_moves(const stranded_copy& copy, const strand_numbers& tile,
                                const strand_numbers& box, std::int64_t spare) {
  const std::vector<strand_numbers> in_order = copy.input.positions_in(box);
  move_plan best;
  std::int64_t least = size_limit;
  const auto try_order = [&](std::size_t row, std::size_t together) {
    move_plan made{interleaved(in_order, copy.output, row, together)};
    const auto spread_out = [&](const strand_side& side, staged_side& chosen) {
      const std::int64_t most_bytes = stage(side, tile).bytes + spare;
      std::int64_t fewest = size_limit;
      for (std::int64_t spread = 0; spread <= most_spread; ++spread) {
        const staged_side staged = stage(side, tile, spread);
        const std::int64_t turns = sampled_turns(made.places, staged, side.bytes) + spread;
        if (staged.bytes <= most_bytes && turns < fewest) chosen = staged, fewest = turns;
      }
      return fewest;
    };
    const std::int64_t turns = spread_out(copy.input, made.from) + spread_out(copy.output, made.to);
    if (turns < least) best = std::move(made), least = turns;
  };
  const auto row = static_cast<std::size_t>(box[copy.input.order.empty() ? 0 : copy.input.order.front()]);
  for (std::size_t together = team_size; together > 0; together /= 2) {
    try_order(in_order.size(), together);
    if (row > together && row % together != 0) try_order(row, together);
  }
  return best;
}

}  // namespace tenslet::detail::for_copy_stretches
