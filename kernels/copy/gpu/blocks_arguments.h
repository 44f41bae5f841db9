// The arguments of copy_blocks.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/read_ahead.h"
#include "common/walk.h"
#include "copy/merged.h"

typedef struct {
  const global input_type* input;
  global output_type* output;
  merged_copy copy;
  walk order;
  index_t row_step;     // In the input.
  index_t column_step;  // In the output.
  input_stream stream;
} copy_blocks_arguments;
