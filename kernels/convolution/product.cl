// Reads the structs of product.h.
//
// INPUT_RANK  5 if there is a z axis
#pragma once

#include "convolution/product.h"

// The position of a pixel in its phase.
INLINE coordinate pixel_at(index_t number, const convolution_grid* grid) {
  coordinate at = {0};
  at.x = take_digit(&number, grid->x);
  at.y = take_digit(&number, grid->y);
  if (INPUT_RANK == 5) at.z = take_digit(&number, grid->z);
  at.b = number;
  return at;
}

// The position of the next pixel, found without a division.
INLINE coordinate pixel_after(coordinate at, const convolution_grid* grid) {
  if (++at.x < grid->x.divisor) return at;
  at.x = 0;
  if (++at.y < grid->y.divisor) return at;
  at.y = 0;
  if (INPUT_RANK == 5 && ++at.z < grid->z.divisor) return at;
  at.z = 0;
  ++at.b;
  return at;
}
