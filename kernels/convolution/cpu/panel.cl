// Convolution and deconvolution on a CPU: a matrix product with no barriers and no local memory.
//
// A strip is 16 output features, whose sums form one vector. An item makes a tile of several pixels by
// several strips, and takes the sum in stretches. It sweeps a stretch of the weights over six pixels and up
// to SWEEP_STRIPS strips at a time, with all their sums in registers.
//
// TILE_PIXELS   the pixels of a tile
// TILE_STRIPS   the most strips that a tile can have
// SWEEP_STRIPS  4 if a strip fits in one of 32 registers, and otherwise 1
// IN_PLACE      the input is f32 and needs no bounds tests, so the sweeps read it where it lies. Otherwise
//               each stretch is first converted into a panel, which stays in the first cache.

#include "convolution/cpu/panel_arguments.h"
#include "convolution/pieces.cl"

#define STRIP_FEATURES 16
#define STEP_LENGTH 8
#define STEP_PIECES (STEP_LENGTH / PIECE_LENGTH)
#define STRETCH_STEPS 16
#define SWEEP_PIXELS 6

#if INTEGER_SUMS
typedef int16 strip_sums;
#else
typedef float16 strip_sums;
#endif

// Where a pixel's operands start.
#if IN_PLACE
typedef const global float* row_start;
#else
typedef const operand_type* row_start;
#endif

typedef struct {
  const global piece* pieces;
  int piece_count;
  const global strip_sums* weights;  // Those of the tile's first strip.
  long strip_pitch;
  const global strip_sums* starts;  // Null after the first stretch.
} stretch;

// Clang uses registers of 512 bits only in code that passes such vectors by value.
INLINE strip_sums add_product(strip_sums sums, operand_type factor, strip_sums weights) {
  return sums + factor * weights;
}

// The bounds are constants of the program. Clang would unroll a loop up to `strips` only in part, before it
// knows that number.
#define UNROLLED(each, count) PRAGMA(unroll) for (int each = 0; each < (count); ++each)
#define FOR_SUMS(pixel, strip, strips) \
  UNROLLED(pixel, SWEEP_PIXELS) UNROLLED(strip, SWEEP_STRIPS) if (strip < (strips))

// Adds a stretch to the totals of `strips` strips, a constant, from `first_strip` on. Returns `strips`.
INLINE int sweep(strip_sums totals[][TILE_STRIPS], int first_strip, int strips,
                 const row_start rows[TILE_PIXELS], int pixels, stretch terms) {
  for (int first = 0; first < pixels; first += SWEEP_PIXELS) {
    strip_sums sums[SWEEP_PIXELS][SWEEP_STRIPS];
    FOR_SUMS(pixel, strip, strips) {
      sums[pixel][strip] =
          terms.starts ? terms.starts[first_strip + strip] : totals[first + pixel][first_strip + strip];
    }
    // In a panel, all pieces form one run.
#pragma unroll 1
    for (long part = 0; part < (IN_PLACE ? terms.piece_count : 1); ++part) {
      const long begin = IN_PLACE ? offset_of(terms.pieces[part]) : 0;
      const long length = IN_PLACE ? length_of(terms.pieces[part]) : terms.piece_count * PIECE_LENGTH;
      const global strip_sums* weights =
          terms.weights + first_strip * terms.strip_pitch + part * PIECE_LENGTH;
#pragma unroll 1
      for (long term = begin; term < begin + length; ++term, ++weights) {
        // Each sweep over the stretch asks for the next stretch of one strip.
        fetch_far_ahead(weights + first / SWEEP_PIXELS % strips * terms.strip_pitch,
                        STRETCH_STEPS * STEP_LENGTH * sizeof(strip_sums));
        FOR_SUMS(pixel, strip, strips) {
          sums[pixel][strip] =
              add_product(sums[pixel][strip], rows[first + pixel][term], weights[strip * terms.strip_pitch]);
        }
      }
    }
    FOR_SUMS(pixel, strip, strips) totals[first + pixel][first_strip + strip] = sums[pixel][strip];
  }
  return strips;
}

KERNEL void convolution_panel(convolution_panel_arguments given, const epilogue_state* fused, index_t task) {
  const view input_view = given.input_view, output_view = given.output_view;
  const convolution_product product = given.product;
  index_t group = task;
  const index_t first_pixel = take_digit(&group, given.tiles.pixel_tiles) * TILE_PIXELS;
  const index_t phase_number = take_digit(&group, given.tiles.phases);
  const index_t first_strip = take_digit(&group, given.tiles.feature_tiles) * given.tile_strips;
  const index_t group_strips = (product.group_outputs + STRIP_FEATURES - 1) / STRIP_FEATURES;
  const int strips = min(given.tile_strips, group_strips - first_strip);
  const int pixels = min((index_t)TILE_PIXELS,
                         (product.pixels - first_pixel + SWEEP_PIXELS - 1) / SWEEP_PIXELS * SWEEP_PIXELS);
  const convolution_phase phase = given.phases[phase_number];
  const global strip_sums* weights =
      (const global strip_sums*)given.weights +
      ((group * group_strips + first_strip) * product.steps + phase.first_step) * STEP_LENGTH;
  const global strip_sums* starts = (const global strip_sums*)given.starts +
                                    ((phase_number * given.groups + group) * group_strips + first_strip);
  const global piece* pieces = given.pieces + (group * product.steps + phase.first_step) * STEP_PIECES;

  row rows[TILE_PIXELS];
  row_start row_starts[TILE_PIXELS];
  operand_type panel[IN_PLACE ? 1 : TILE_PIXELS][STRETCH_STEPS * STEP_LENGTH];
  strip_sums totals[TILE_PIXELS][TILE_STRIPS];
  const coordinate first_position = pixel_at(first_pixel, &product.grid), origin = {0};
  coordinate position = first_position;
  ONE_TURN_AT_A_TIME
  for (int pixel = 0; pixel < pixels; ++pixel, position = pixel_after(position, &product.grid)) {
    coordinate at = position;
    const bool exists = move_to_output(first_pixel + pixel, &product, &phase, &output_view, &at);
    rows[pixel] = row_at(exists ? position : origin, &product, &input_view);
#if IN_PLACE
    row_starts[pixel] = given.input + rows[pixel].offset;
#else
    row_starts[pixel] = panel[pixel];
#endif
  }

  // A phase without taps still needs its starts.
  for (int first = 0; first == 0 || first < phase.steps; first += STRETCH_STEPS) {
    const stretch terms = {
        pieces + first * STEP_PIECES, min(STRETCH_STEPS, phase.steps - first) * STEP_PIECES,
        weights + first * STEP_LENGTH, product.steps * STEP_LENGTH, first == 0 ? starts : 0};
    for (int pixel = 0; pixel < (IN_PLACE ? 0 : pixels); ++pixel) {
      for (int part = 0; part < terms.piece_count; ++part) {
        read_piece(given.input, &input_view, rows[pixel], terms.pieces[part], product.zero_point,
                   &panel[pixel][part * PIECE_LENGTH]);
      }
    }
    for (int strip = 0; strip < strips;) {
      const int most = min(strips - strip, SWEEP_STRIPS);
      strip += most == 4   ? sweep(totals, strip, 4, row_starts, pixels, terms)
               : most >= 2 ? sweep(totals, strip, 2, row_starts, pixels, terms)
                           : sweep(totals, strip, 1, row_starts, pixels, terms);
    }
  }

  const index_t first_feature = STRIP_FEATURES * first_strip, room = product.group_outputs - first_feature;
  const int features = min(room, (index_t)(STRIP_FEATURES * strips));
  position = first_position;
  for (int pixel = 0; pixel < pixels; ++pixel, position = pixel_after(position, &product.grid)) {
    coordinate at = position;
    if (!move_to_output(first_pixel + pixel, &product, &phase, &output_view, &at)) continue;
    at.f = group * product.group_outputs + first_feature;
    ONE_TURN_AT_A_TIME
    for (int done = 0; done < features; done += RUN_LENGTH, at.f += RUN_LENGTH)
      finish_and_store_run(given.output, &output_view, fused, (const sum_type*)totals[pixel] + done, at,
                           room - done);
  }
}
