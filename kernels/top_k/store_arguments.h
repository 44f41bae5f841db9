// The arguments of top_k_store.
#pragma once

#include "common/output.cl"
#include "top_k/indices.cl"
#include "top_k/ranking.h"

typedef struct {
  ranking ranking;
  global output_type* output;
  global indices_type* indices;
  view output_view, indices_view;
} top_k_store_arguments;
