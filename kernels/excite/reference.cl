// Excite with one task for each image. Its loops run along the features, so they suit a CPU's vectors too.

#include "excite/reference_arguments.h"
#include "excite/stages.cl"

INLINE void apply_layer(excite_layer layer, const global float* inputs, global float* sums) {
  FOR_ELEMENTS(each, layer.pitch) sums[each] = layer.biases[each];
  for (index_t input = 0; input < layer.inputs; ++input) {
    const global input_type* row = layer.weights + input * layer.pitch;
    const float factor = inputs[input];
    FOR_ELEMENTS(each, layer.pitch) sums[each] += factor * input_to_float(row[each]);
  }
}

KERNEL void excite_reference(excite_reference_arguments arguments, const epilogue_state* fused,
                             index_t task) {
  const excite_tensors given = arguments.tensors;
  const coordinate extent = given.input_view.extent;
  const index_t step = INPUT_INNER_AXIS == AXIS_F ? 1 : given.input_view.strides.stride.f;
  global float *values = arguments.lists + 2 * task * arguments.length, *sums = values + arguments.length;

  // Each line is summed apart, which keeps more digits.
  FOR_ELEMENTS(each, extent.f) values[each] = 0;
  for (index_t y = 0; y < extent.y; ++y) {
    FOR_ELEMENTS(each, extent.f) sums[each] = 0;
    for (index_t x = 0; x < extent.x; ++x) {
      const global input_type* pixel =
          given.input + input_offset(given.input_view, (coordinate){task, 0, 0, 0, y, x});
      FOR_ELEMENTS(each, extent.f) sums[each] += input_to_float(pixel[each * step]);
    }
    FOR_ELEMENTS(each, extent.f) values[each] += sums[each];
  }
  FOR_ELEMENTS(each, extent.f) values[each] = mean_of(&given, values[each]);

  apply_layer(given.first, values, sums);
  FOR_ELEMENTS(each, given.first.outputs) values[each] = hidden_of(&given, sums[each]);
  apply_layer(given.second, values, sums);
  FOR_ELEMENTS(each, given.second.outputs) sums[each] = gate_of(fused, task, (index_t)each, sums[each]);
  if (!given.scales_input) {
    FOR_ELEMENTS(each, given.second.outputs) store_gate(&given, task, (index_t)each, sums[each]);
    return;
  }
  FOR_ELEMENTS(each, extent.f) sums[each] = as_stored(sums[each]);
  for (index_t y = 0; y < extent.y; ++y) {
    for (index_t x = 0; x < extent.x; ++x) {
      const coordinate at = {task, 0, 0, 0, y, x};
      const global input_type* from = given.input + input_offset(given.input_view, at);
      global output_type* to = given.output + output_offset(given.output_view, at);
      const index_t output_step = OUTPUT_INNER_AXIS == AXIS_F ? 1 : given.output_view.strides.stride.f;
      FOR_ELEMENTS(each, extent.f)
      to[each * output_step] = output_from_float(input_to_float(from[each * step]) * sums[each]);
    }
  }
}
