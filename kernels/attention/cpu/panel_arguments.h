// The arguments of attention_panel.
#pragma once

#include "attention/tensors.h"
#include "common/walk.h"
#include "matmul/cpu/sweep.cl"

typedef struct {
  attention_tensors tensors;
  walk order;
  index_t block_keys;    // A multiple of SWEEP_ROWS, and at least two strips.
  index_t features;      // Those of the values, rounded up to whole sweeps and then to whole strips.
  index_t pitch;         // The strips that hold a key, or so many features.
  local band* queries;   // One for each term of their depth, rounded up to whole strips.
  local band* scores;    // One for each key of a block.
  local band* sums;      // One for each feature, and with LONG_SUMS as many again for what is carried.
  local float16* panel;  // A block of keys, or of values.
} attention_panel_arguments;
