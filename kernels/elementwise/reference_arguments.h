// The arguments of elementwise_reference.
#pragma once

#include "common/output.cl"
#include "elementwise/operands.h"

typedef struct {
  elementwise_inputs inputs;
  global output_type* output;
  view output_view;
} elementwise_reference_arguments;
