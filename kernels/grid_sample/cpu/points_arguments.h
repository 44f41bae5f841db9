// The arguments of grid_sample_points.
#pragma once

#include "common/walk.h"
#include "grid_sample/tensors.h"

typedef struct {
  grid_sample_tensors tensors;
  walk order;
} grid_sample_points_arguments;
