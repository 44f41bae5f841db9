// The arguments of place_box.
#pragma once

#include "common/fill.h"
#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"

// The box has `counts` positions from `begin` on. Its position `at` takes the input's element at
// origin + at * step, or the fill value where there is none.
typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  coordinate begin, counts;
  coordinate origin, step;
  fill_value fill;
} place_box_arguments;
