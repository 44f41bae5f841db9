// The local memory of attention_tiled.
#pragma once

#include "matmul/gpu/stage.cl"

// So many items of a team share the scores of a query.
#define SHARERS 8

typedef struct {
  product_stage product;
  float shares[TILE_PIXELS][SHARERS];  // What each knows of the query's maximum or, at the end, of its total.
} attention_stage;
