// The arguments of pad_lines.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  coordinate begin;  // Where the input's first element goes.
  walk order;
} pad_lines_arguments;
