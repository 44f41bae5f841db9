// The fill value of nearest, for integers that a float would round.
#pragma once

#include "common/fill.h"

// The last serves all further features.
typedef struct {
  split_integer features[4];
} resample_exact_fill;
