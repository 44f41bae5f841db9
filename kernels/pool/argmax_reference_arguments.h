// The arguments of pool_argmax_reference.
#pragma once

#include "common/input.cl"
#include "common/view.h"
#include "pool/argmax.cl"
#include "pool/geometry.h"

typedef struct {
  const global input_type* input;
  global argmax_type* argmax;
  view input_view, argmax_view;
  pool_geometry windows;
} pool_argmax_reference_arguments;
