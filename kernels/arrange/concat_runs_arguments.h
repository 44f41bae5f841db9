// The arguments of concat_runs.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"

typedef struct {
  const global input_type* data;
  strides strides;  // For positions of the output.
  index_t end;      // Along the JOIN_AXIS of the output.
} concat_part;

typedef struct {
  concat_part parts[PARTS];
  global output_type* output;
  strides output_strides;
  coordinate box;  // What these parts fill, with some axes merged.
  walk order;
  index_t begin;   // Where the box starts along the JOIN_AXIS.
  index_t length;  // Of a stretch.
} concat_runs_arguments;
