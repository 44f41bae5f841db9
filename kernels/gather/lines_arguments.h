// The arguments of gather_lines.
#pragma once

#include "common/walk.h"
#include "gather/tensors.h"

typedef struct {
  gather_tensors tensors;
  walk order;
} gather_lines_arguments;
