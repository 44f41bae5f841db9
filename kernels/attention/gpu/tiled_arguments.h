// The arguments of attention_tiled.
#pragma once

#include "attention/gpu/stage.cl"
#include "attention/tensors.h"
#include "common/walk.h"

typedef struct {
  attention_tensors tensors;
  walk order;  // Of the groups.
  local attention_stage* stage;
} attention_tiled_arguments;
