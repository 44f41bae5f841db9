// The inputs of an element-wise kernel.
#pragma once

#include "common/view.h"
#include "elementwise/tensors.cl"

typedef struct {
  const global left_type* left;
  const global right_type* right;
  view left_view, right_view;
#if HAS_CONDITION
  const global condition_type* condition;
  view condition_view;
#endif
} elementwise_inputs;
