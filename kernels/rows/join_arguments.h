// The arguments of rows_join.
#pragma once

#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "rows/crew.cl"
#include "rows/slots.h"

typedef struct {
  slots summaries;
  walk order;  // Of the rows.
  coordinate extent;
  index_t count;   // The summaries of a row.
  divider spread;  // The slots of a row, along the features.
  float row_length, epsilon;
  index_t crew_bits;
  local staged* stage;
  slots maps;  // Only a function that reduces writes the output instead.
  global output_type* output;
  strides output_strides;
} rows_join_arguments;
