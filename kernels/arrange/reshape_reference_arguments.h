// The arguments of reshape_reference.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
} reshape_reference_arguments;
