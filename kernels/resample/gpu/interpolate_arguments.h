// The arguments of resample_interpolate.
//
// SHARES_ROWS  see row_windows.cl
#pragma once

#include "common/output.cl"
#include "common/read_ahead.h"
#include "resample/gpu/cells.h"
#include "resample/source.h"
#include "resample/windows/sampler.h"

// The window of an output row, which has at most four taps.
typedef struct {
  int first;
  float coverage, weights[4];
} row_window;

typedef struct {
  resample_source source;
  global output_type* output;
  view output_view;
  cell_grid grid;
  resample_windows windows;
  float4 fill;
  input_stream stream;
#if SHARES_ROWS
  local row_window* row_windows;  // One for each item.
#endif
} resample_interpolate_arguments;
