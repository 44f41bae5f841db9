// The arguments of rows_vectors.
#pragma once

#include "rows/sweeps.h"

typedef struct {
  sweeps sweeps;
  index_t held;   // The steps in a batch.
  index_t turns;  // The bundles, or parts, that an item takes.
} rows_vectors_arguments;
