// A group's product of a tile of rows by a tile of columns. While it multiplies one step, the next waits in
// registers. The rows have the input's type, and the columns that of `right`.
//
// LEFT_ACCESS, RIGHT_ACCESS  how the terms of each side lie in memory: one of the values below
#pragma once

#include "matmul/gpu/stage.cl"
#include "matmul/right.cl"

enum { STRIDED_TERMS, ADJACENT_TERMS, ALIGNED_CHUNKS };

// A group fetches so many lines at a time. In a step, each item fetches one chunk of several.
#define LINES_AT_ONCE (GROUP_SIZE / STEP_CHUNKS)
#define FETCHED_ROWS (TILE_PIXELS / LINES_AT_ONCE)
#define FETCHED_COLUMNS (TILE_FEATURES / LINES_AT_ONCE)
#define MOST_FETCHED (FETCHED_ROWS > FETCHED_COLUMNS ? FETCHED_ROWS : FETCHED_COLUMNS)

// One item's share of a side. In the functions that take one, `is_right` and `access` are constants.
typedef struct {
  const global void* data;
  index_t term_stride;
  int zero_point;
  index_t offsets[MOST_FETCHED];  // Of the lines that `fetched_line` names. Each must exist.
  uint4 held[MOST_FETCHED];
} side;

// Neighbouring items fetch what are likely to be neighbours in memory.
INLINE uint fetched_chunk(seat me, int access) {
  return access == STRIDED_TERMS ? me.item / LINES_AT_ONCE : me.item % STEP_CHUNKS;
}
INLINE uint fetched_line(seat me, int access, int number) {
  return (access == STRIDED_TERMS ? me.item % LINES_AT_ONCE : me.item / STEP_CHUNKS) + number * LINES_AT_ONCE;
}

INLINE operand_type right_operand(right_type element, int zero_point) {
#if MATRIX
  return (operand_type)element;
#elif INTEGER_SUMS
  return element - zero_point;
#else
  return right_is_float ? right_to_float(element) : right_to_float(element) - zero_point;
#endif
}

// The operands after the first `count` are zeros, and are not read.
INLINE uint4 read_chunk(const side* from, bool is_right, int access, index_t offset, index_t count) {
  const global input_type* left = (const global input_type*)from->data + offset;
  const global right_type* right = (const global right_type*)from->data + offset;
  const index_t stride = access == STRIDED_TERMS ? from->term_stride : 1;
  const bool is_whole = access == ALIGNED_CHUNKS && count >= CHUNK_LENGTH;
  operand_type operands[CHUNK_LENGTH];
  if (is_whole) {
    input_type row[CHUNK_LENGTH];
    right_type column[CHUNK_LENGTH];
    if (is_right) right_load_run(column, right, CHUNK_LENGTH, CHUNK_LENGTH);
    if (!is_right) input_load_run(row, left, CHUNK_LENGTH, CHUNK_LENGTH);
#pragma unroll
    for (int i = 0; i < CHUNK_LENGTH; ++i)
      operands[i] =
          is_right ? right_operand(column[i], from->zero_point) : operand_of(row[i], from->zero_point);
    return packed_chunk(operands);
  }
#pragma unroll
  for (int i = 0; i < CHUNK_LENGTH; ++i) {
    operands[i] = i >= count ? 0
                  : is_right ? right_operand(right[i * stride], from->zero_point)
                             : operand_of(left[i * stride], from->zero_point);
  }
  return packed_chunk(operands);
}

// Reads the step that starts at the term `first`. Terms from `depth` on are zeros.
INLINE void fetch_step(seat me, side* from, bool is_right, int access, index_t first, index_t depth) {
  const index_t term = min(first + (index_t)fetched_chunk(me, access) * CHUNK_LENGTH, depth);
  const index_t shift = term * (access == STRIDED_TERMS ? from->term_stride : 1);
#pragma unroll
  for (int i = 0; i < (is_right ? FETCHED_COLUMNS : FETCHED_ROWS); ++i)
    from->held[i] = read_chunk(from, is_right, access, from->offsets[i] + shift, depth - term);
}

INLINE void stage_step(seat me, const side* from, bool is_right, int access, local product_stage* stage) {
#pragma unroll
  for (int i = 0; i < (is_right ? FETCHED_COLUMNS : FETCHED_ROWS); ++i) {
    const uint line = fetched_line(me, access, i), chunk = fetched_chunk(me, access);
    *(is_right ? column_chunk(stage, line, chunk) : row_chunk(stage, line, chunk)) = from->held[i];
  }
}

// Sets each item's sums. The whole group calls it. Others may still be reading the stage when it returns.
INLINE void multiply_sides(seat me, sum_type sums[CELL_PIXELS][CELL_FEATURES], side* left, side* right,
                           index_t depth, local product_stage* stage) {
  start_sums(me, sums, 0, false);
  fetch_step(me, left, false, LEFT_ACCESS, 0, depth);
  fetch_step(me, right, true, RIGHT_ACCESS, 0, depth);
#pragma unroll 1
  for (index_t first = 0; first < depth; first += STEP_LENGTH) {
    barrier(CLK_LOCAL_MEM_FENCE);
    stage_step(me, left, false, LEFT_ACCESS, stage);
    stage_step(me, right, true, RIGHT_ACCESS, stage);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + STEP_LENGTH < depth) {
      fetch_step(me, left, false, LEFT_ACCESS, first + STEP_LENGTH, depth);
      fetch_step(me, right, true, RIGHT_ACCESS, first + STEP_LENGTH, depth);
    }
    multiply_stage(me, sums, stage);
  }
}
