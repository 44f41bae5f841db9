// A share is one tile of the product, or one part of that tile's sums.
//
// SPLIT  there are several parts. Each is written to `output` as it is, and join.cl adds them up.
#pragma once

#include "convolution/gpu/shares.h"
#include "convolution/pieces.cl"

// A kernel's constants: the two sides of its tile, and the vectors of weights in a step.
typedef struct {
  int pixels, features, step_weights;
} tile_size;

typedef struct {
  convolution_phase phase;
  index_t first_pixel, first_feature, group, part;
  index_t room;  // The features of the group, from the tile's first on.
  int first_step, steps;
  const global uint4* weights;  // From the first step on.
  const global sum_type* starts;
} share;

INLINE share numbered_share(const tiled_product* given, tile_size size, index_t number) {
  const share_digits digits = given->digits;
  const index_t feature_tile = take_digit(&number, digits.feature_tiles),
                group = take_digit(&number, digits.groups);
  const index_t phase_number = INVERSE ? take_digit(&number, digits.phases) : 0;
  const index_t part = SPLIT ? take_digit(&number, digits.parts) : 0, steps = given->product.steps;
#if INVERSE
  const convolution_phase phase = given->phases[phase_number];
#else
  const convolution_phase phase = {0, (int)steps};
#endif
  const index_t first_step = phase.first_step + part * given->part_steps;
  const index_t strip = group * digits.feature_tiles.divisor + feature_tile,
                strips = digits.groups.divisor * digits.feature_tiles.divisor;
  return (share){
      .phase = phase,
      .first_pixel = number * size.pixels,
      .first_feature = group * given->product.group_outputs + feature_tile * size.features,
      .group = group,
      .part = part,
      .room = given->product.group_outputs - feature_tile * size.features,
      .first_step = first_step,
      .steps = SPLIT ? min(given->part_steps, phase.steps - part * given->part_steps) : phase.steps,
      .weights = given->weights + (strip * steps + first_step) * size.step_weights,
      .starts = given->starts + (phase_number * strips + strip) * size.features};
}

INLINE row row_in_share(const tiled_product* given, const share* work, uint pixel) {
  return row_of(work->first_pixel + pixel, &given->product, &work->phase, &given->input_view,
                &given->output_view);
}

// Where one of the tile's pixels has the tile's first feature. A pixel that the output lacks has got the row
// of another, and gets its place too. It can then be finished and stored like any other, without a branch.
INLINE coordinate place_in_share(const tiled_product* given, const share* work, uint pixel) {
  coordinate place;
  find_output(existing_pixel(work->first_pixel + pixel, &given->product, &work->phase, &given->output_view),
              &given->product, &work->phase, &given->output_view, &place);
  if (SPLIT) place.b = place.b * given->digits.parts.divisor + work->part;
  place.f = work->first_feature;
  return place;
}
