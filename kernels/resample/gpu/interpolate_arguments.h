// The arguments of resample_interpolate.
#pragma once

#include "common/output.cl"
#include "common/read_ahead.h"
#include "resample/gpu/cells.h"
#include "resample/source.h"
#include "resample/windows/sampler.h"

typedef struct {
  resample_source source;
  global output_type* output;
  view output_view;
  cell_grid grid;
  resample_windows windows;
  float4 fill;
  input_stream stream;
} resample_interpolate_arguments;
