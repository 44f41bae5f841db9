// What every kernel of attention is given.
#pragma once

#include "attention/inputs.cl"
#include "common/output.cl"
#include "common/view.h"

typedef struct {
  const global input_type* queries;
  const global key_type* keys;
  const global value_type* values;
  const global mask_type* mask;
  global output_type* output;
  view query_view, key_view, value_view, mask_view, output_view;
  divider sharing[5];  // How many heads, or items of the batch, share their keys.
  index_t lead;        // Query i sees the keys up to i + lead.
  float scale;
  float masked_result;  // For a query that sees no key.
} attention_tensors;
