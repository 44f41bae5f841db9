// The arguments of convolution_squads.
#pragma once

#include "convolution/gpu/ring.cl"
#include "convolution/gpu/shares.h"

// A convolution's pieces along one axis: how many there are, and where they lie.
typedef struct {
  divider count;
  index_t first, distance;
} piece_axis;

typedef struct {
  tiled_product work;
  piece_axis features, x, y, z;
  index_t group_inputs;
  index_t shares;
#if INVERSE || (HAS_ZERO_POINT && BOUNDS_TESTS)
  const global int4* pieces;  // Each is a piece_read.
#endif
  index_t zero_points;  // From this entry of `pieces` on, all bytes are the zero point.
  local ring* ring;
} convolution_squads_arguments;
