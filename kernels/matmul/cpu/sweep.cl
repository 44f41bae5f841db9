// The inner product of matmul_panel and attention_panel. A strip is 16 adjacent columns, which form one
// vector. A sweep multiplies six rows of a panel by a band of strips, with all their sums in registers.
//
// BAND_STRIPS  4 if a strip fits in one of 32 registers, and otherwise 1
#pragma once

#include "common/cpu.cl"

#define STRIP_LENGTH 16
#define BAND_LENGTH (BAND_STRIPS * STRIP_LENGTH)
#define SWEEP_ROWS 6

// One term, or one sum, for each column of a band.
typedef struct {
  float16 strips[BAND_STRIPS];
} band;

typedef struct {
  const local float* first;
  int row_pitch, term_pitch;
} panel_rows;

// Memory that a sweep asks the cache for on the side, `step` bytes further on with each term.
typedef struct {
  const global char* first;
  uint step;
} upcoming_bytes;

INLINE void sweep_strips(band sums[SWEEP_ROWS], int strips, panel_rows left, const local band* right,
                         int length, const upcoming_bytes* upcoming) {
#pragma unroll 1
  for (long term = 0; term < length; ++term) {
    if (upcoming) fetch_far_ahead(upcoming->first, upcoming->step * term);
#pragma unroll
    for (int row = 0; row < SWEEP_ROWS; ++row) {
      const float factor = left.first[(long)row * left.row_pitch + term * left.term_pitch];
#pragma unroll
      for (int strip = 0; strip < strips; ++strip)
        sums[row].strips[strip] += factor * right[term].strips[strip];
    }
  }
}

// Sums `length` terms for at least the band's first `strips` strips. `upcoming` may be null.
INLINE void sweep(band sums[SWEEP_ROWS], int strips, panel_rows left, const local band* right, int length,
                  const upcoming_bytes* upcoming) {
#pragma unroll
  for (int each = 0; each < SWEEP_ROWS * BAND_STRIPS; ++each)
    sums[each / BAND_STRIPS].strips[each % BAND_STRIPS] = 0;
  const int half_band = (BAND_STRIPS + 1) / 2;
#pragma unroll
  for (int width = half_band; width <= BAND_STRIPS; width += half_band) {
    if (strips <= width && strips > width - half_band)
      sweep_strips(sums, width, left, right, length, upcoming);
  }
}

// The strips that hold the first `columns` columns of a band.
INLINE int strips_for(index_t columns) {
  return (int)(min(columns, (index_t)BAND_LENGTH) + STRIP_LENGTH - 1) / STRIP_LENGTH;
}
