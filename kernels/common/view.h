// How a tensor lies in its buffer. plan/views.hpp fills these from a descriptor.
#pragma once

#include "common/index.cl"

// `lead` is the padding before a blocked axis, which moves elements from one block to the next. All other
// padding is part of `offset`. Where y and x form one blocked plane, stride.y is the length of its rows, and
// stride.x the stride of its blocks.
typedef struct {
  index_t offset;
  coordinate stride, lead;
} strides;

// `stored` is `extent` plus the block tails, which an output must zero. A blocked plane ends at `plane_end`.
typedef struct {
  strides strides;
  coordinate extent, stored;
  index_t plane_end;
} view;
