// Where the runs of the tuned kernels lie. See bundles.cl.
#pragma once

#include "common/view.h"
#include "common/walk.h"

typedef struct {
  strides input, output;
  coordinate extent;  // The input's, with some axes merged.
  walk order;         // The first STEP_DIGITS spell a step, and the others a bundle.
  divider count;
  index_t steps;  // In each bundle.
} bundles;
