// Planes of floats that one launch leaves for the next. Each has a slot for every row or, if the lanes of a
// run are features of one group, for every lane. Runs are adjacent there, and never cut short.
#pragma once

#include "common/index.cl"

typedef struct {
  global float* memory;
  coordinate strides;
  index_t count;  // In a plane.
} slots;
