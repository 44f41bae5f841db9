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
