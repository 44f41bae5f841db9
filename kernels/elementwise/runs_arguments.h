// The arguments of elementwise_runs.
#pragma once

#include "common/output.cl"
#include "common/walk.h"
#include "elementwise/operands.h"

typedef struct {
  elementwise_inputs inputs;
  global output_type* output;
  strides output_strides;
  coordinate extent;  // The output's, with some axes merged.
  walk order;
  index_t length;  // Of a stretch.
} elementwise_runs_arguments;
