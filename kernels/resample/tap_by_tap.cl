// One output element of a tensor, straight from the definition. It is slow, but needs few registers.
#pragma once

#include "resample/samples.cl"
#include "resample/source.h"

// An input with fewer rows than taps repeats its last.
INLINE input_type element_at(const tensor_source* source, coordinate at, index_t z, index_t y, index_t x) {
  const coordinate from = {at.b, at.f, 0, z, min(y, source->view.extent.y - 1), x};
  return source->elements[input_offset(source->view, from)];
}

// With `fixed_taps` a window brings its weights along, so the rest of a formula need not stay in registers.
INLINE float tap_weight(const sampler* taps, window from, index_t tap, int fixed_taps) {
  return fixed_taps != 0 ? fixed_weight(taps, from, (int)tap) : weight_of(taps, from, tap);
}

// The weighted sum under three windows, in the plane of `at`. Taps whose weight is 0 contribute nothing.
// `fixed_taps` is what `window_at` was given for y and x.
INLINE float sum_tap_by_tap(const tensor_source* source, const sampler* taps, window z, window y, window x,
                            int fixed_taps, coordinate at) {
  float value = 0.0f, carried_rows = 0.0f;
  for (index_t layer = 0; layer < z.taps; ++layer) {
    for (index_t row = 0; row < y.taps; ++row) {
      float sum = 0.0f, carried = 0.0f;
#pragma unroll 1
      for (index_t column = 0; column < x.taps; ++column) {
        const input_type element = element_at(source, at, z.first + layer, y.first + row, x.first + column);
        sum = with_tap(sum, tap_weight(taps, x, column, fixed_taps), input_to_float(element));
        carry_at(column, &carried, &sum, 1);
      }
      add_carried(&carried, &sum, 1);
      value = with_tap(value, weight_of(taps, z, layer) * tap_weight(taps, y, row, fixed_taps), sum);
      carry_at(row, &carried_rows, &value, 1);
    }
  }
  add_carried(&carried_rows, &value, 1);
  return value;
}
