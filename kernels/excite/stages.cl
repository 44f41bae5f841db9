// What becomes of the sums of excite's three stages. They are rounded to the input's type, as they
// would be between separate launches.
#pragma once

#include "common/epilogue.cl"
#include "excite/tensors.h"

INLINE float as_stored(float value) { return input_to_float(input_from_float(value)); }

INLINE float mean_of(const excite_tensors* given, float sum) {
  return as_stored(sum / (float)(given->input_view.extent.y * given->input_view.extent.x));
}

// In the order of `excite_activations`.
enum { NO_ACTIVATION, RELU, SWISH, HSWISH, GELU };

INLINE float hidden_of(const excite_tensors* given, float sum) {
  return as_stored(given->activation == RELU     ? step_relu(sum)
                   : given->activation == SWISH  ? step_swish(sum)
                   : given->activation == HSWISH ? step_hswish(sum)
                   : given->activation == GELU   ? step_gelu(sum)
                                                 : sum);
}

INLINE float gate_of(const epilogue_state* fused, index_t image, index_t feature, float sum) {
  return epilogue(fused, sum, (coordinate){image, feature, 0, 0, 0, 0});
}

INLINE void store_gate(const excite_tensors* given, index_t image, index_t feature, float gate) {
  given->output[output_offset(given->output_view, (coordinate){image, feature, 0, 0, 0, 0})] =
      output_from_float(gate);
}
