// Reads the struct of rows.h.
#pragma once

#include "common/walk.cl"
#include "matmul/rows.h"

// The output's position at the start of a row. The last row stands in for any after it.
INLINE coordinate row_position(const matmul_rows* all, index_t matrix, index_t row) {
  coordinate first, at;
  walk_to(all->matrices, matrix, &first);
  walk_to(all->rows, min(row, all->count - 1), &at);
  return (coordinate){first.b + at.b, first.f + at.f, first.w + at.w, first.z + at.z, at.y, 0};
}
