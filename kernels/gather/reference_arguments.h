// The arguments of gather_reference.
#pragma once

#include "gather/tensors.h"

typedef struct {
  gather_tensors tensors;
} gather_reference_arguments;
