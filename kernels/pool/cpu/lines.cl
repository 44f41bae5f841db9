// Combines input rows into a line of partial results in local memory. The loops over LANES adjacent values
// become vector code, and no access assumes alignment.
//
// LANES  the values that are combined at a time
#pragma once

#include "pool/partial.cl"

// Sets `held` to the line's values combined with `rows` rows of the input. A long sum adds up the rows first
// and the line last, so that the line is rounded once for them all.
INLINE void combine_lanes(partial* held, const local partial* line, const global input_type* from,
                          index_t row_step, int rows) {
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) held[lane] = LONG_SUMS ? EMPTY_PARTIAL : line[lane];
#pragma unroll 1
  for (int row = 0; row < rows; ++row, from += row_step) {
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) held[lane] = combined(held[lane], partial_of(from[lane]));
  }
#pragma unroll
  for (int lane = 0; LONG_SUMS && lane < LANES; ++lane) held[lane] = combined(held[lane], line[lane]);
}

INLINE void keep_lanes(local partial* line, const partial* held) {
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) line[lane] = held[lane];
}
