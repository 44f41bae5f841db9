// Float sums that keep their digits at any length. A plain sum of n terms can be off by n roundings, and
// stalls at 2^24. So a kernel adds terms to `sums` as usual, calls `carry_at` with each, and `add_carried` at
// the end. `carried` starts as zeros, and `count` is a constant. What remains is the error of one short run.
//
// LONG_SUMS  0 if all sums are short; then these functions cost nothing
#pragma once

#include "common/index.cl"

enum { TERMS_IN_RUN = 32 };

// Once in each run of terms, moves the sums to `carried`. What that addition rounds off stays behind.
INLINE void carry_at(index_t term, float* carried, float* sums, int count) {
  if (!LONG_SUMS || (term & (TERMS_IN_RUN - 1)) != 0) return;
#pragma unroll
  for (int each = 0; each < count; ++each) {
    const float total = carried[each] + sums[each];
    sums[each] = fabs(total) < INFINITY ? sums[each] - (total - carried[each]) : 0.0f;
    carried[each] = total;
  }
}

INLINE void add_carried(const float* carried, float* sums, int count) {
  if (!LONG_SUMS) return;
#pragma unroll
  for (int each = 0; each < count; ++each) sums[each] += carried[each];
}
