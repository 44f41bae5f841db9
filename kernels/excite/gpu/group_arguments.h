// The arguments of excite_group.
#pragma once

#include "excite/tensors.h"

// How a group shares out a matrix: item `band * runs + run` takes that run of columns, in every `bands`-th
// row.
typedef struct {
  divider runs;
  index_t rows, bands, row_step;
} excite_shares;

typedef struct {
  excite_tensors tensors;
  excite_shares pixels, first, second;
  index_t output_step;
  // A run of sums for each item; and the means, later replaced by each layer's results.
  local float4* parts;
  local float* values;
} excite_group_arguments;
