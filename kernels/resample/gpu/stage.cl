// How cells reach the output.
//
// Where rows are not aligned, direct stores would leave memory sectors partly written, which costs half the
// speed. A group then collects its cells in a stage, and writes them out by aligned 16-byte stores. This
// needs a packed output, in which the group's cells are one unbroken stretch, or one stretch in each row if a
// row takes several groups.
//
// STAGED  cells go through the stage. Otherwise items store them directly
#pragma once

#include "common/output.cl"
#include "resample/gpu/cells.h"

#if STAGED

// Where an item stores its cell.
typedef local output_type* destination;

INLINE destination destination_of(global output_type* output, cell_grid grid) {
  return (local output_type*)grid.stage.memory;
}

#define CHUNK (16 / output_bytes)

// What a group writes: `count` stretches of `length` elements, a row apart, from `offset` on.
typedef struct {
  index_t first_row, offset, length, count;
} stretches;

// The output is packed, so its rows are numbered through all planes.
INLINE index_t first_row_of(int strip, cell_grid grid, view output) {
  const int in_plane = take_small_digit(&strip, grid.strips);
  return strip * output.extent.y + in_plane * grid.rows;
}

INLINE stretches group_stretches(cell_grid grid, view output) {
  int strip = group_index() * grid.stage.group_strips;
  const index_t column = take_small_digit(&strip, grid.segments) * grid.stage.segment_elements;
  const index_t first_row = first_row_of(strip, grid, output);
  const index_t rows =
      first_row_of(min(strip + grid.stage.group_strips, grid.stage.all_strips), grid, output) - first_row;
  const index_t offset = output.strides.offset + first_row * grid.stage.row_elements + column;
  if (grid.segments.divisor == 1) return (stretches){first_row, offset, rows * grid.stage.row_elements, 1};
  return (stretches){first_row, offset, min(grid.stage.segment_elements, grid.stage.row_elements - column),
                     rows};
}

// Every item of the group must call this. An element's place in the stage equals its offset in the output
// modulo CHUNK, so a chunk that is aligned in one is aligned in the other.
INLINE void write_stage(global output_type* output, view tensor, cell_grid grid) {
  const stretches own = group_stretches(grid, tensor);
  const local output_type* staged = (const local output_type*)grid.stage.memory + (own.offset & (CHUNK - 1));
  const index_t chunks = min(own.length / CHUNK, grid.stage.chunks.divisor);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int each = get_local_id(0); each < (own.count - 1) * grid.stage.chunks.divisor + chunks;
       each += get_local_size(0)) {
    int row = each;
    const int chunk = take_small_digit(&row, grid.stage.chunks);
    const index_t offset = own.offset + row * grid.stage.row_elements;
    const int position = (-(int)offset & (CHUNK - 1)) + chunk * CHUNK;
    if (position + CHUNK > own.length) continue;
    *(global uint4*)(output + (offset + position)) =
        *(const local uint4*)(staged + (row * grid.stage.pitch + position));
  }
  // The elements before the first chunk of each stretch, and after the last.
  for (index_t each = get_local_id(0); each < own.count * 2 * CHUNK; each += get_local_size(0)) {
    const index_t row = each / (2 * CHUNK), lane = each % CHUNK,
                  offset = own.offset + row * grid.stage.row_elements;
    const index_t head = min(-offset & (CHUNK - 1), own.length), tail = head + ((own.length - head) & -CHUNK);
    const bool is_head = each % (2 * CHUNK) < CHUNK;
    const index_t position = is_head ? lane : tail + lane;
    if (position < (is_head ? head : own.length))
      output[offset + position] = staged[row * grid.stage.pitch + position];
  }
}

#else

typedef global output_type* destination;

INLINE destination destination_of(global output_type* output, cell_grid grid) { return output; }
INLINE void write_stage(global output_type* output, view tensor, cell_grid grid) {}

#endif
