// Transposes the weights of a layer of excite, and widens its bias. Rows are filled up with zeros.

#include "excite/lay_layer_arguments.h"

KERNEL void excite_lay_layer(excite_lay_layer_arguments given) {
  const index_t output = item_index() % given.pitch, input = item_index() / given.pitch;
  if (input >= given.weights_view.extent.f) return;
  const bool exists = output < given.weights_view.extent.b;
  given.laid_weights[item_index()] =
      exists ? given.weights[weights_offset(given.weights_view, (coordinate){output, input, 0, 0, 0, 0})] : 0;
  if (input != 0) return;
  const coordinate at = {0, output, 0, 0, 0, 0};
  given.laid_biases[output] =
      exists && given.has_bias ? bias_to_float(given.bias[bias_offset(given.bias_view, at)]) : 0;
}
