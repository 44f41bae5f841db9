// The arguments of rows_registers.
#pragma once

#include "common/read_ahead.h"
#include "rows/crew.cl"
#include "rows/sweeps.h"

typedef struct {
  sweeps sweeps;
  index_t crew_bits;
  index_t input_size;  // Of the buffer.
  input_stream stream;
  local staged* stage;
} rows_registers_arguments;
