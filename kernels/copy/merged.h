// What every tuned copy is given. See ops/copy/merged.hpp.
#pragma once

#include "common/view.h"

typedef struct {
  strides from, to;
  coordinate extent, stored;  // As in a view of the output, with some axes merged.
  index_t shift;
} merged_copy;
