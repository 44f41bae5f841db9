// The arguments of rows_registers.
#pragma once

#include "rows/crew.cl"
#include "rows/sweeps.h"

typedef struct {
  sweeps sweeps;
  index_t crew_bits;
  local staged* stage;
} rows_registers_arguments;
