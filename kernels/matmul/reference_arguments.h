// The arguments of matmul_reference.
#pragma once

#include "matmul/tensors.h"

typedef struct {
  matmul_tensors tensors;
} matmul_reference_arguments;
