// The arguments of pool_disjoint.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
} pool_disjoint_arguments;
