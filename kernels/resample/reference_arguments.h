// The arguments of resample_reference.
#pragma once

#include "common/output.cl"
#include "resample/exact_fill.h"
#include "resample/source.h"
#include "resample/windows/sampler.h"

typedef struct {
  resample_source source;
  global output_type* output;
  view output_view;
  resample_windows windows;
  float4 fill;
  resample_exact_fill exact_fill;
} resample_reference_arguments;
