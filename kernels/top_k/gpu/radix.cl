// Ranks the best elements of a long line, with a group for each line. Counting finds the merit that they must
// reach, a byte at a time. They are then collected, and each counts those that are better.

#include "top_k/gpu/radix_arguments.h"
#include "top_k/ranking.cl"

enum { BYTE_VALUES = 256 };

#define FOR_SHARE(each, count) \
  for (index_t each = (index_t)get_local_id(0); each < (count); each += (index_t)get_local_size(0))

// Orders as `is_better` does. No two elements have the same.
INLINE ulong merit_of(ranking given, coordinate line, index_t position) {
  return (ulong)entry_of(given, line, position).key << 32 | ~(uint)position;
}

// Exactly `count` elements reach it.
INLINE ulong least_merit(ranking given, coordinate line, local uint* counts) {
  ulong least = 0;
  uint wanted = (uint)given.count, tied = (uint)given.length;
  for (int shift = 56; tied > wanted; shift -= 8) {
    FOR_SHARE(each, BYTE_VALUES) counts[each] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE(each, given.length) {
      const ulong rest = (merit_of(given, line, each) ^ least) >> shift;
      if (rest < BYTE_VALUES) atomic_inc(&counts[rest]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int byte = BYTE_VALUES - 1;
    for (; (tied = counts[byte]) < wanted; --byte) wanted -= tied;
    least |= (ulong)byte << shift;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return least;
}

KERNEL void top_k_radix(top_k_radix_arguments arguments) {
  const ranking given = arguments.ranking;
  coordinate line;
  find_line(given, group_index(), &line);
  const ulong least = least_merit(given, line, arguments.counts);

  local uint* found = arguments.counts;
  if (get_local_id(0) == 0) *found = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_SHARE(each, given.length) {
    const ulong merit = merit_of(given, line, each);
    if (merit >= least) arguments.best[atomic_inc(found)] = merit;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(each, given.count) {
    const ulong own = arguments.best[each];
    int rank = 0;
    for (int other = 0; other < given.count; ++other) rank += arguments.best[other] > own;
    given.positions[group_index() * given.count + rank] = ~(uint)own;
  }
}
