// The arguments of pool_reference.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "pool/geometry.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
} pool_reference_arguments;
