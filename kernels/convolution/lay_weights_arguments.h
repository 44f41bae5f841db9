// The arguments of convolution_lay_weights.
#pragma once

#include "common/view.h"
#include "convolution/laying.h"
#include "convolution/pieces.h"
#include "convolution/weights.cl"

// The type of the laid-out weights, made from the option LAID_TYPE.
#define TENSOR(name) laid_##name
#define OPTION(name) LAID_##name
#include "common/tensor.cl"

// Which weight belongs in one place.
typedef struct {
  int feature;   // The output feature, within the strip.
  int position;  // The operand that it is multiplied by, within the step.
} weight_place;

typedef struct {
  const global weights_type* weights;
  view weights_view;
  global laid_type* laid;
  laid_weights_shape shape;
  divider runs, steps, strips, piece_length;  // The first three are the digits of an item's number.
  const global weight_place* places;          // One for each of a step's weights.
  const global piece_weights* pieces;
} convolution_lay_weights_arguments;
