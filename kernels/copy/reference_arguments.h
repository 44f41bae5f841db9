// The arguments of copy_reference.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  coordinate output_axis;  // For each axis of the input, the axis of the output that runs along it.
  index_t shift;
} copy_reference_arguments;
