// The size of the matrix product that a convolution becomes.
#pragma once

#include "common/index.cl"

// The extents of the pixels of one phase. They are numbered with x fastest and the batch slowest.
typedef struct {
  divider x, y, z;
} convolution_grid;

// The distance between neighbouring pixels of a phase, along each axis.
typedef struct {
  index_t z, y, x;
} pixel_distance;

typedef struct {
  convolution_grid grid;
  index_t pixels;  // In one phase.
  index_t steps;   // In all phases together.
  index_t group_outputs, zero_point;
  // A convolution's stride is the first, and a deconvolution's the second. The other is all ones.
  pixel_distance in_input, in_output;
} convolution_product;
