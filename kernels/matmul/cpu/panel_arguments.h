// The arguments of matmul_panel.
#pragma once

#include "matmul/cpu/sweep.cl"
#include "matmul/rows.h"
#include "matmul/tensors.h"

typedef struct {
  matmul_tensors tensors;
  matmul_rows rows;
  divider row_tiles, column_tiles;  // The digits of an item's number, lowest first. The matrix comes last.
  index_t tile_rows, tile_bands;    // The rows are a multiple of SWEEP_ROWS.
  local index_t* offsets;           // Of each row in the left side.
  local float16* spare;             // STRETCH terms for 16 columns.
  local float16* panel;             // STRETCH terms for each row.
  local band* terms;                // STRETCH of them.
  local band* totals;               // For each band and row. They hold the bits of `sum_type`.
} matmul_panel_arguments;
