// The lines of the input, and where the positions of their best elements are kept.
#pragma once

#include "common/input.cl"
#include "common/view.h"

typedef struct {
  const global input_type* input;
  global long* positions;  // `count` for each line, best first. Lines are in row-major order.
  strides input_strides;
  coordinate lines;  // The input's extents, with 1 along the lines.
  index_t length, count;
} ranking;
