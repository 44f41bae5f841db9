// Lays weights out in the order in which a fast kernel reads them, with zeros wherever that has room to
// spare. It runs once, when the operator is prepared. An item writes one weight.
//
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
  const laid_weights_shape shape = given.shape;
  const index_t number = item_index(), all_steps = number / shape.step_weights;
  const index_t step = all_steps % shape.steps, strip = all_steps / shape.steps % shape.strips;
  const index_t group = all_steps / shape.steps / shape.strips;
  if (group >= shape.groups) return;

  const weight_place place = given.places[number % shape.step_weights];
  const piece_weights piece = given.pieces[step * shape.step_pieces + place.position / shape.piece_length];
  const index_t within = place.position % shape.piece_length,
                to = strip * shape.strip_features + place.feature;
  const bool exists = within < piece.length && to < shape.group_outputs;
  given.laid[number] =
      laid_from_float(exists ? weight_of(&given, group, piece.feature + within, to, piece.tap) : 0);
}
