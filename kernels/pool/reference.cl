// Pooling for every layout and window: one item for each stored position of the output.

KERNEL void pool_reference(const global input_type* restrict input, view input_view,
                           global output_type* restrict output, view output_view, pool_geometry windows,
                           const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(output_view, at)) {
    const taps z = taps_of(windows.z, at.z), y = taps_of(windows.y, at.y), x = taps_of(windows.x, at.x);
    partial whole = EMPTY_PARTIAL;
    float carried = 0.0f;
    index_t taken = 0;
    coordinate from = at;
    for (from.z = z.first; from.z < z.end; from.z += windows.z.dilation) {
      for (from.y = y.first; from.y < y.end; from.y += windows.y.dilation) {
        for (from.x = x.first; from.x < x.end; from.x += windows.x.dilation) {
          whole = combined(whole, partial_of(input[input_offset(input_view, from)]));
          carry_partials(++taken, &carried, &whole, 1);
        }
      }
    }
    add_carried_partials(&carried, &whole, 1);
    result = finished(fused, whole, divisor_of(z.counted * y.counted * x.counted), at);
  }
  output[output_offset(output_view, at)] = result;
}

// Whether `element` takes the argmax from an earlier `best`. Zeros of either sign tie, and so do NaNs.
INLINE bool beats(input_type element, input_type best) {
#if INPUT_IS_FLOAT
  const float value = input_to_float(element), held = input_to_float(best);
  return !(value <= held) && held == held;
#else
  return element > best;
#endif
}

// Here `output` is the argmax.
KERNEL void argmax_reference(const global input_type* restrict input, view input_view,
                             global output_type* restrict output, view output_view, pool_geometry windows) {
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;

  index_t position = 0;
  if (is_element(output_view, at)) {
    const taps z = taps_of(windows.z, at.z), y = taps_of(windows.y, at.y), x = taps_of(windows.x, at.x);
    const coordinate extent = input_view.extent;
    input_type best = 0;
    position = -1;
    coordinate from = at;
    for (from.z = z.first; from.z < z.end; from.z += windows.z.dilation) {
      for (from.y = y.first; from.y < y.end; from.y += windows.y.dilation) {
        for (from.x = x.first; from.x < x.end; from.x += windows.x.dilation) {
          const input_type element = input[input_offset(input_view, from)];
          if (position >= 0 && !beats(element, best)) continue;
          best = element;
          position = (((at.b * extent.f + at.f) * extent.z + from.z) * extent.y + from.y) * extent.x + from.x;
        }
      }
    }
  }
  output[output_offset(output_view, at)] = (output_type)position;
}
