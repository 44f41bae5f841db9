// The output as a list of matrices, one for each matrix of the right side. All rows that share that count as
// the rows of one matrix, whichever axes they lie along.
#pragma once

#include "common/walk.h"

typedef struct {
  walk matrices, rows;
  index_t count;  // The rows of each matrix.
} matmul_rows;
