// The arguments of excite_group.
#pragma once

#include "excite/tensors.h"

typedef struct {
  excite_tensors tensors;
  divider width;
  // A run of sums for each item; and the means, later replaced by the first layer's results.
  local float* parts;
  local float* values;
} excite_group_arguments;
