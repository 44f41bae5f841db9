// The arguments of rows_reference.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  coordinate row;     // The box of the input that an item sums up.
  coordinate share;   // The box of the output that it writes.
  coordinate shares;  // How many of those cover the output with its block tails.
  float epsilon;
} rows_reference_arguments;
