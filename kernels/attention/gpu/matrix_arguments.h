// The arguments of attention_matrix.
#pragma once

#include "attention/tensors.h"
#include "common/walk.h"
#include "vendor/nvidia_teams.cl"

typedef struct {
  attention_tensors tensors;
  walk order;  // Of the groups.
  local uint4* stages;
  local team_note* notes;
} attention_matrix_arguments;
