// The arguments of grid_sample_reference.
#pragma once

#include "grid_sample/tensors.h"

typedef struct {
  grid_sample_tensors tensors;
} grid_sample_reference_arguments;
