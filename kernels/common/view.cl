// What holds for a tensor of any type and layout.
#pragma once

#include "common/view.h"

// False in a block tail.
INLINE bool is_element(view tensor, coordinate at) { return is_inside(tensor.extent, at); }

// The position that serves `at` in a tensor whose extents of 1 are broadcast.
INLINE coordinate broadcast_position(view tensor, coordinate at) {
  const coordinate extent = tensor.extent;
  return (coordinate){extent.b == 1 ? 0 : at.b, extent.f == 1 ? 0 : at.f, extent.w == 1 ? 0 : at.w,
                      extent.z == 1 ? 0 : at.z, extent.y == 1 ? 0 : at.y, extent.x == 1 ? 0 : at.x};
}
