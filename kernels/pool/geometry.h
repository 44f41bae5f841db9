// The windows of a pooling. ops/pool/geometry.hpp describes them on the host.
#pragma once

#include "common/index.cl"

typedef struct {
  index_t input, output;  // The extents.
  index_t window, stride, dilation, pad_begin, pad_end;
  index_t adaptive;  // 1 if the windows differ in size. They then follow from the extents alone.
} pool_axis;

typedef struct {
  pool_axis z, y, x;
} pool_geometry;
