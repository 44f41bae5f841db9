// What every kernel of grid_sample is given.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "grid_sample/grid.cl"

typedef struct {
  const global input_type* input;
  const global grid_type* grid;
  global output_type* output;
  view input_view, grid_view, output_view;
} grid_sample_tensors;
