// The arguments of matmul_tiled.
#pragma once

#include "matmul/gpu/stage.cl"
#include "matmul/rows.h"
#include "matmul/tensors.h"

typedef struct {
  matmul_tensors tensors;
  matmul_rows rows;
  divider column_tiles, row_tiles;  // The digits of a group's number, lowest first. The matrix comes last.
  local product_stage* stage;
} matmul_tiled_arguments;
