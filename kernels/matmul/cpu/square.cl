// Turns the rows of a panel into the columns of a strip, and back.
#pragma once

#include "matmul/cpu/sweep.cl"

// A pointer that may go on through the following bands, BAND_STRIPS at a time. One into `strips` may not.
INLINE local float16* strip_of(local band* bands, int strip) {
  return (local float16*)((local float*)bands + strip * STRIP_LENGTH);
}

// Transposes 16 by 16 floats. Both pitches count vectors. Each round moves one bit from an element's column
// to its row.
INLINE void transpose_square(local float16* to, int to_pitch, const local float16* from, int from_pitch) {
  float16 lines[STRIP_LENGTH], next[STRIP_LENGTH];
#pragma unroll
  for (int each = 0; each < STRIP_LENGTH; ++each) lines[each] = from[each * from_pitch];
    // Unrolled, the rounds would be merged into shuffles that the CPU lacks.
#pragma unroll 1
  for (int round = 0; round < 4; ++round) {
#pragma unroll
    for (int pair = 0; pair < STRIP_LENGTH / 2; ++pair) {
      next[pair] = (float16)(lines[2 * pair].even, lines[2 * pair + 1].even);
      next[pair + STRIP_LENGTH / 2] = (float16)(lines[2 * pair].odd, lines[2 * pair + 1].odd);
    }
#pragma unroll
    for (int each = 0; each < STRIP_LENGTH; ++each) lines[each] = next[each];
  }
#pragma unroll
  for (int each = 0; each < STRIP_LENGTH; ++each) to[each * to_pitch] = lines[each];
}
