// How cells reach the output.
//
// Where rows are not aligned, direct stores would leave memory sectors partly written, which costs half the
// speed. A group then collects its cells in a stage, and writes them out by aligned 16-byte stores. This
// needs a packed output, in which the group's cells are one unbroken stretch, or one stretch in each row if a
// row takes several groups.
//
// STAGED  cells go through the stage. Otherwise items store them directly
#pragma once

#include "common/stage.cl"
#include "resample/gpu/cells.h"

#if STAGED

// Where an item stores its cell.
typedef local output_type* destination;

INLINE destination destination_of(global output_type* output, cell_grid grid) {
  return (local output_type*)grid.stage.memory;
}

// The output is packed, so its rows are numbered through all planes.
INLINE index_t first_row_of(int strip, cell_grid grid, view output) {
  const int in_plane = take_small_digit(&strip, grid.strips);
  return strip * output.extent.y + in_plane * grid.rows;
}

// What a group writes, and the output's row in which that starts.
INLINE stretches group_stretches(cell_grid grid, view output, index_t* first_row) {
  int strip = group_index() * grid.stage.group_strips;
  const index_t column = take_small_digit(&strip, grid.segments) * grid.stage.segment_elements;
  *first_row = first_row_of(strip, grid, output);
  const index_t rows =
      first_row_of(min(strip + grid.stage.group_strips, grid.stage.all_strips), grid, output) - *first_row;
  const bool is_unbroken = grid.segments.divisor == 1;
  return (stretches){.begin = output.strides.offset + *first_row * grid.stage.row_elements + column,
                     .length = is_unbroken
                                   ? rows * grid.stage.row_elements
                                   : min(grid.stage.segment_elements, grid.stage.row_elements - column),
                     .count = is_unbroken ? 1 : rows,
                     .stride = grid.stage.row_elements,
                     .pitch = grid.stage.pitch,
                     .chunks = grid.stage.chunks};
}

// All items of the group call this together.
INLINE void write_stage(global output_type* output, view tensor, cell_grid grid) {
  index_t first_row;
  const stretches own = group_stretches(grid, tensor, &first_row);
  write_stretches(output, staged_output(grid.stage.memory, own.begin), own, false);
}

#else

typedef global output_type* destination;

INLINE destination destination_of(global output_type* output, cell_grid grid) { return output; }
INLINE void write_stage(global output_type* output, view tensor, cell_grid grid) {}

#endif
