// The stage of stem.cl: the patch of input pixels under a tile.
//
// PATCH_HEIGHT, PATCH_WIDTH  its extents
#pragma once

#include "convolution/gpu/tile.cl"

// Rounded up, so that every item stages as many.
#define PATCH_PIXELS ((PATCH_HEIGHT * PATCH_WIDTH + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE)

// Four operands. Those past the image's features are zeros.
#if MATRIX && INTEGER_SUMS
typedef uint patch_pixel;
#elif MATRIX
typedef uint2 patch_pixel;
#else
typedef uint4 patch_pixel;
#endif
