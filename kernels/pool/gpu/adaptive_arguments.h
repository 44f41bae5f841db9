// The arguments of pool_adaptive.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

// The input positions of one window along one axis.
typedef struct {
  int begin, end;
} pool_range;

typedef struct {
  const global input_type* input;
  global output_type* output;
  index_t input_origin, input_size;  // The offset of its first element, and of the end of its buffer.
  index_t input_height, input_width;
  view output_view;
  divider features, output_height, output_width;
  index_t window_count;
  const global pool_range* ranges;  // One for each output row, and then one for each output column.
  local uint4* stage;
} pool_adaptive_arguments;
