// The arguments of top_k_reference.
#pragma once

#include "top_k/ranking.h"

typedef struct {
  ranking ranking;
} top_k_reference_arguments;
