// The arguments of copy_runs.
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
  input_stream stream;
} copy_runs_arguments;
