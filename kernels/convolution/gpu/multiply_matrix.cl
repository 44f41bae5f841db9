// The inner product of the GPU kernels on a matrix instruction. multiply_portable.cl describes the interface.
//
// The instruction multiplies 16 features by 8 pixels, and expects each item to hold certain elements of both
// sides. The weights are laid out in just that order, and the terms of a sum may come in any order. So an
// item gets its share of both sides with plain 16-byte reads. For an even f, weights[f + h] serves the item's
// features f and f + 1, and half h of a chunk.
//
// PTX  the instruction is available. Without it each item adds up by itself what its team would have
//      given it. That twin is slow, but lets any device check the layouts.
#pragma once

#include "convolution/operands.cl"
#include "vendor/nvidia.cl"

#define ROW_PITCH 4

INLINE uint pixel_owned(uint lane, int number) { return number / 2 * 8 + lane % 4 * 2 + number % 2; }
INLINE uint weight_slot(uint lane, uint chunk_number) { return lane / 4 * 4 + chunk_number; }

#if PTX

#define TURNS 1
#define ROWS_READ (CELL_PIXELS / 2)

INLINE uint row_read(uint lane, int number) { return 8 * number + lane / 4; }
INLINE uint chunk_read(uint lane, int turn) { return lane % 4; }

INLINE void multiply(sum_type sums[CELL_PIXELS][CELL_FEATURES], const uint4 rows[ROWS_READ],
                     const uint4 weights[CELL_FEATURES]) {
#pragma unroll
  for (int h = 0; h < 2; ++h) {
#pragma unroll
    for (int f = 0; f < CELL_FEATURES; f += 2) {
#pragma unroll
      for (int p = 0; p < CELL_PIXELS; p += 2) {
        JOIN(multiply_matrices_, INPUT_TYPE)
        (&sums[p][f], &sums[p + 1][f], weights[f + h], h == 0 ? rows[p / 2].lo : rows[p / 2].hi);
      }
    }
  }
}

#else

#define TURNS 4
#define ROWS_READ CELL_PIXELS

INLINE uint row_read(uint lane, int number) { return pixel_owned(lane, number); }
INLINE uint chunk_read(uint lane, int turn) { return turn; }

sum_type multiply_chunks(uint4 row_words, uint4 weight_words) {
  const union {
    uint4 words;
    operand_type operands[CHUNK_LENGTH];
  } operands = {row_words}, weights = {weight_words};
  sum_type sum = 0;
  for (int k = 0; k < CHUNK_LENGTH; ++k) {
#if INTEGER_SUMS
    sum += operands.operands[k] * (char)weights.operands[k];
#else
    sum += input_to_float(operands.operands[k]) * input_to_float(weights.operands[k]);
#endif
  }
  return sum;
}

INLINE void multiply(sum_type sums[CELL_PIXELS][CELL_FEATURES], const uint4 rows[ROWS_READ],
                     const uint4 weights[CELL_FEATURES]) {
  for (int p = 0; p < CELL_PIXELS; ++p) {
    for (int f = 0; f < CELL_FEATURES; f += 2) {
      sums[p][f] += multiply_chunks(rows[p], (uint4)(weights[f].even, weights[f + 1].even));
      sums[p][f + 1] += multiply_chunks(rows[p], (uint4)(weights[f].odd, weights[f + 1].odd));
    }
  }
}

#endif
