// The arguments of pool_small_windows.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"

#if ARGMAX
#include "pool/argmax.cl"
#endif

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
#if ARGMAX
  global argmax_type* argmax;
  view argmax_view;
#endif
} pool_small_windows_arguments;
