// The arguments of excite_reference.
#pragma once

#include "excite/tensors.h"

typedef struct {
  excite_tensors tensors;
  // Two lists of `length` for each image.
  global float* lists;
  index_t length;
} excite_reference_arguments;
