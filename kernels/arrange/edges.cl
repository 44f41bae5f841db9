// Which position of an axis stands in for one that lies outside it.
#pragma once

#include "common/index.cl"

// The values of `pad_mode`, and one more. The axis a b c continues with a fill value, as b a b, as c c c, as
// a b c, or as c b a.
enum { EDGE_CONSTANT, EDGE_REFLECT, EDGE_REPEAT, EDGE_WRAP, EDGE_MIRROR };

// EDGE_CONSTANT leaves the position as it is. The other rules need an axis that is not empty.
INLINE index_t folded(index_t position, index_t extent, int rule) {
  if (rule == EDGE_CONSTANT || (position >= 0 && position < extent)) return position;
  if (rule == EDGE_REPEAT || extent == 1) return position < 0 ? 0 : extent - 1;
  // Twice an extent need not fit an index, so these count whole passes over the axis.
  const index_t pass = rule == EDGE_REFLECT ? extent - 1 : extent;
  const index_t passes = position >= 0 ? position / pass : (position + 1) / pass - 1;
  const index_t within = position - passes * pass;
  return rule == EDGE_WRAP || (passes & 1) == 0 ? within : extent - 1 - within;
}
