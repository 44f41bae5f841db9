// Which part of the input each group asks for. See plan/read_ahead.hpp.
#pragma once

#include "common/index.cl"

typedef struct {
  index_t groups;  // Only so many ask. The rest are too close to the end.
  index_t start;   // The element that group 0 asks for.
  index_t pace;    // From one group's share to the next, in 256ths of a byte.
} input_stream;
