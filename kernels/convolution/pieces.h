// The tables that turn a convolution into a matrix product. ops/convolution/pieces.hpp makes them, and
// explains pieces, steps and phases.
#pragma once

// Where a piece lies in the input, relative to the position of its row.
typedef struct {
  int offset;  // In elements.
  int shift_x, shift_y;
  int shift_z_and_length;  // shift_z * 256 + length. Pieces that only fill up a step have a length of 0.
} piece_read;

// Which weights a piece is multiplied by.
typedef struct {
  int feature, length;  // Its first input feature within the group, and how many it has.
  int tap;              // Counted through the window, x fastest.
} piece_weights;

typedef struct {
  int first_step, steps;
  int x, y, z;  // The phase's first output position.
} convolution_phase;
