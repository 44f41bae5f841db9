// Pooling for every layout and window: one item for each stored position of the output.

#include "pool/finish.cl"
#include "pool/reference_arguments.h"

KERNEL void pool_reference(pool_reference_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = given.windows;
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    const taps z = taps_of(windows.z, at.z), y = taps_of(windows.y, at.y), x = taps_of(windows.x, at.x);
    partial whole = EMPTY_PARTIAL;
    float carried = 0.0f;
    index_t taken = 0;
    coordinate from = at;
    for (from.z = z.first; from.z < z.end; from.z += windows.z.dilation) {
      for (from.y = y.first; from.y < y.end; from.y += windows.y.dilation) {
        for (from.x = x.first; from.x < x.end; from.x += windows.x.dilation) {
          whole = combined(whole, partial_of(given.input[input_offset(given.input_view, from)]));
          carry_partials(++taken, &carried, &whole, 1);
        }
      }
    }
    add_carried_partials(&carried, &whole, 1);
    result = finished(fused, whole, divisor_of(z.counted * y.counted * x.counted), at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
