// Lays weights out in the order in which a fast kernel reads them, with zeros wherever that has room to
// spare. It runs once, when the operator is prepared. An item writes one run.
//
// LAID_RUN  the weights in a run. They follow one another in one piece, for one output feature.
// WINOGRAD  the taps are the points of gpu/winograd.cl

#include "convolution/lay_weights_arguments.h"
#include "convolution/laying.cl"

// How much of a tap goes into a point, along one axis.
INLINE float share_in_point(int point, int tap) {
  if (point == 0 || point == 3) return tap == point * 2 / 3 ? 1.0f : 0.0f;
  return point == 2 && tap == 1 ? -0.5f : 0.5f;
}

INLINE float weight_of(const convolution_lay_weights_arguments* given, index_t group, index_t from,
                       index_t to, int tap) {
  if (!WINOGRAD)
    return weights_to_float(
        read_weight(given->weights, given->weights_view, given->shape, group, from, to, tap));
  float sum = 0;
  for (int each = 0; each < 9; ++each) {
    sum += share_in_point(tap / 4, each / 3) * share_in_point(tap % 4, each % 3) *
           weights_to_float(
               read_weight(given->weights, given->weights_view, given->shape, group, from, to, each));
  }
  return sum;
}

KERNEL void convolution_lay_weights(convolution_lay_weights_arguments given) {
  index_t number = item_index();
  global laid_type* to = given.laid + number * LAID_RUN;
  const index_t first = take_digit(&number, given.runs) * LAID_RUN, step = take_digit(&number, given.steps),
                strip = take_digit(&number, given.strips), group = number;
  if (group >= given.shape.groups) return;

  const weight_place place = given.places[first];
  int position = place.position;
  const index_t within = take_small_digit(&position, given.piece_length),
                feature = strip * given.shape.strip_features + place.feature;
  const piece_weights piece = given.pieces[step * given.shape.step_pieces + position];
  const index_t count = feature < given.shape.group_outputs ? piece.length - within : 0;
  float run[LAID_RUN] = {0};
  if (count > 0) {
#pragma unroll
    for (int each = 0; each < LAID_RUN; ++each) {
      const float weight = weight_of(&given, group, piece.feature + within + min((index_t)each, count - 1),
                                     feature, piece.tap);
      run[each] = each < count ? weight : 0;
    }
  }
  laid_store_floats(to, run, LAID_RUN, LAID_RUN);
}
