// Lays weights out in the order in which a fast kernel reads them, with zeros wherever that has room to
// spare. It runs once, when the operator is prepared. An item writes one weight.

#include "convolution/lay_weights_arguments.h"
#include "convolution/laying.cl"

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
  float weight = 0;
  if (within < piece.length && to < shape.group_outputs) {
    weight = weights_to_float(
        read_weight(given.weights, given.weights_view, shape, group, piece.feature + within, to, piece.tap));
  }
  given.laid[number] = laid_from_float(weight);
}
