// What a team's access to a GPU's local memory costs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace tenslet::detail {

/// The items of a GPU that run in step. Groups are made of whole teams.
inline constexpr std::int64_t team_size = 32;

/// The byte offset that each item of a team accesses. None is negative.
using team_access = std::array<std::int64_t, team_size>;

/// Words are dealt out to 32 banks, and a bank serves one word in a turn. Wider elements count as the word
/// that they start with.
inline std::int64_t bank_turns(team_access offsets) {
  std::sort(offsets.begin(), offsets.end());
  std::array<std::int64_t, 32> turns{};
  std::int64_t last = -1;
  for (const std::int64_t offset : offsets) {
    if (std::exchange(last, offset / 4) != offset / 4) ++turns[static_cast<std::size_t>(last % 32)];
  }
  return *std::max_element(turns.begin(), turns.end());
}

}  // namespace tenslet::detail
