// The arguments of pool_join.
#pragma once

#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"
#include "pool/partial.cl"

typedef struct {
  const global partial* parts;  // `part_count` adjacent ones for each item.
  index_t part_count;
  global output_type* output;
  view output_view;
  pool_geometry windows;
  walk order;  // That of the launch which made the parts.
} pool_join_arguments;
