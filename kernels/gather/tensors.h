// What both kernels of gather are given.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "gather/indices.cl"

typedef struct {
  const global input_type* input;
  const global indices_type* indices;
  global output_type* output;
  view input_view, indices_view, output_view;
} gather_tensors;
