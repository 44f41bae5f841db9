// The argmax for every layout and window: one item for each stored position of the argmax.

#include "pool/argmax_reference_arguments.h"
#include "pool/windows.cl"

// Whether `element` takes the argmax from an earlier `best`. Zeros of either sign tie, and so do NaNs.
INLINE bool beats(input_type element, input_type best) {
#if JOIN(INPUT_TYPE, _is_float)
  const float value = input_to_float(element), held = input_to_float(best);
  return !(value <= held) && held == held;
#else
  return element > best;
#endif
}

KERNEL void pool_argmax_reference(pool_argmax_reference_arguments given) {
  const pool_geometry windows = given.windows;
  coordinate at;
  if (!argmax_stored_position(given.argmax_view, item_index(), &at)) return;

  index_t position = 0;
  if (is_element(given.argmax_view, at)) {
    const taps z = taps_of(windows.z, at.z), y = taps_of(windows.y, at.y), x = taps_of(windows.x, at.x);
    const coordinate extent = given.input_view.extent;
    input_type best = 0;
    position = -1;
    coordinate from = at;
    for (from.z = z.first; from.z < z.end; from.z += windows.z.dilation) {
      for (from.y = y.first; from.y < y.end; from.y += windows.y.dilation) {
        for (from.x = x.first; from.x < x.end; from.x += windows.x.dilation) {
          const input_type element = given.input[input_offset(given.input_view, from)];
          if (position >= 0 && !beats(element, best)) continue;
          best = element;
          position = (((at.b * extent.f + at.f) * extent.z + from.z) * extent.y + from.y) * extent.x + from.x;
        }
      }
    }
  }
  given.argmax[argmax_offset(given.argmax_view, at)] = (argmax_type)position;
}
