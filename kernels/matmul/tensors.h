// What every kernel of the matrix product is given.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "matmul/right.cl"

typedef struct {
  const global input_type* input;
  const global right_type* right;
  global output_type* output;
  view input_view, right_view, output_view;
  index_t depth;
  index_t left_zero_point, right_zero_point;
} matmul_tensors;
