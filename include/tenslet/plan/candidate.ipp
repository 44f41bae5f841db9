#pragma once

#include <tenslet/plan/candidate.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::vector<candidate> joined_candidates(std::span<const candidate> first,
                                                        std::span<const candidate> second) {
  std::vector<candidate> all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

}  // namespace tenslet::detail
