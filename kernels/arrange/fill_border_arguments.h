// The arguments of fill_border.
#pragma once

#include "common/fill.h"
#include "common/output.cl"
#include "common/view.h"

typedef struct {
  global output_type* output;
  view output_view;
  coordinate begin, box;
  coordinate slab_items;  // The number of items for each slab.
  index_t run;            // The positions that an item takes along the innermost axis.
  fill_value fill;
} fill_border_arguments;
