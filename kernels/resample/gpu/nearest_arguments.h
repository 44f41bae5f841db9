// The arguments of resample_nearest.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/read_ahead.h"
#include "common/view.h"
#include "resample/exact_fill.h"
#include "resample/gpu/cells.h"
#include "resample/windows/sampler.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  cell_grid grid;
  resample_windows windows;
  float4 fill;
  resample_exact_fill exact_fill;
  input_stream stream;
} resample_nearest_arguments;
