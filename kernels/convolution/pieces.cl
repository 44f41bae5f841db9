// Reads the input as a matrix with a row for each output pixel. A row is made of the pieces that pieces.h
// lists: PIECE_LENGTH adjacent features of one tap each.
//
// BOUNDS_TESTS  windows may leave the input, and it has no halo of zeros
// INVERSE       it is a deconvolution
// RAGGED        some pieces are shorter than the others, and what lies behind those must not be read
#pragma once

#include "convolution/operands.cl"
#include "convolution/pieces.h"
#include "convolution/product.cl"
#include "convolution/runs.cl"

// A `piece_read`, as a vector so that it takes one load.
typedef int4 piece;

INLINE int offset_of(piece part) { return part.s0; }
INLINE int shift_x_of(piece part) { return part.s1; }
INLINE int shift_y_of(piece part) { return part.s2; }
INLINE int shift_z_of(piece part) { return part.s3 >> 8; }
INLINE int length_of(piece part) { return part.s3 & 255; }

// Turns the position of a phase's pixel into that in the output. False if the phase has no such pixel.
INLINE bool move_to_output(index_t number, const convolution_product* product, const convolution_phase* phase,
                           const view* output, coordinate* at) {
#if INVERSE
  at->x = at->x * product->in_output.x + phase->x;
  at->y = at->y * product->in_output.y + phase->y;
  at->z = at->z * product->in_output.z + phase->z;
  return number < product->pixels & at->x < output->extent.x & at->y < output->extent.y &
         at->z < output->extent.z;
#else
  return number < product->pixels;
#endif
}

// The same from the pixel's number alone.
INLINE bool find_output(index_t number, const convolution_product* product, const convolution_phase* phase,
                        const view* output, coordinate* at) {
  *at = pixel_at(number, &product->grid);
  return move_to_output(number, product, phase, output, at);
}

// A row of the matrix: the input position that its pieces' offsets and shifts are added to.
typedef struct {
  index_t offset;
  int x, y, z;
} row;

// `at` is the position of a pixel in its phase.
INLINE row row_at(coordinate at, const convolution_product* product, const view* input) {
  at.x *= product->in_input.x;
  at.y *= product->in_input.y;
  at.z *= product->in_input.z;
  return (row){input_offset(*input, at), at.x, at.y, at.z};
}

// The pixel itself if it exists, and otherwise one that does.
INLINE index_t existing_pixel(index_t number, const convolution_product* product,
                              const convolution_phase* phase, const view* output) {
  coordinate at;
  return !INVERSE                                           ? min(number, product->pixels - 1)
         : find_output(number, product, phase, output, &at) ? number
                                                            : 0;
}

INLINE row row_of(index_t number, const convolution_product* product, const convolution_phase* phase,
                  const view* input, const view* output) {
  return row_at(pixel_at(existing_pixel(number, product, phase, output), &product->grid), product, input);
}

INLINE bool is_present(row from, piece part, const view* input) {
  bool present = length_of(part) != 0;
#if BOUNDS_TESTS
  present &= (uint)(from.x + shift_x_of(part)) < (uint)input->extent.x;
  present &= (uint)(from.y + shift_y_of(part)) < (uint)input->extent.y;
  if (INPUT_RANK == 5) present &= (uint)(from.z + shift_z_of(part)) < (uint)input->extent.z;
#endif
  return present;
}

INLINE void read_piece(const global input_type* input, const view* input_view, row from, piece part,
                       int zero_point, operand_type operands[PIECE_LENGTH]) {
  const global input_type* source = input + (from.offset + offset_of(part));
  const bool present = is_present(from, part, input_view);
  input_type elements[PIECE_LENGTH] = {0};
  if (present) read_run(elements, source, RAGGED ? length_of(part) : PIECE_LENGTH);
#pragma unroll
  for (int i = 0; i < PIECE_LENGTH; ++i) {
    operands[i] =
        HAS_ZERO_POINT && !present ? absent_operand(zero_point) : operand_of(elements[i], zero_point);
  }
}
