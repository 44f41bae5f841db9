// What both tuned kernels are given. See sweeps.cl.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "rows/bundles.h"
#include "rows/slots.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  bundles bundles;
  index_t parts, batches;  // In a bundle, and in a part.
  float row_length, epsilon;
#if PHASE != 0
  slots kept;
#endif
#if STAGED_CREW
  local uint4* rows;  // See gpu/registers.cl.
#endif
} sweeps;
