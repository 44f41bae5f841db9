// The arguments of elementwise_reference.
#pragma once

#include "common/output.cl"
#include "common/view.h"
#include "elementwise/operands.cl"

typedef struct {
  const global left_type* left;
  const global right_type* right;
  global output_type* output;
  view left_view, right_view, output_view;
} elementwise_reference_arguments;
