// The arguments of top_k_radix.
#pragma once

#include "top_k/ranking.h"

typedef struct {
  ranking ranking;
  local uint* counts;  // One for each value of a byte.
  local ulong* best;   // `ranking.count` merits.
} top_k_radix_arguments;
