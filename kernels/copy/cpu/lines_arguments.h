// The arguments of copy_lines.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/walk.h"
#include "copy/merged.h"

// `length` positions along an axis, and the distances between them.
typedef struct {
  index_t axis, length, from_step, to_step;
} direction;

typedef struct {
  const global input_type* input;
  global output_type* output;
  merged_copy copy;
  walk order;
  coordinate starts;  // The tile, with an extent of 1 along the lines and the stacks.
  direction line, stack;
  index_t next_input, next_output;  // In bytes, to the next tile.
} copy_lines_arguments;
