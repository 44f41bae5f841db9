// One output element, straight from the definition. It is slow, but needs few registers.
//
// FROM_FRAME  see source.h
#pragma once

#include "resample/samples.cl"
#include "resample/source.h"

#if FROM_FRAME

#include "resample/colours.cl"

// The feature `at.f` of an input pixel. An input with fewer rows than taps repeats its last.
INLINE float sample_at(const resample_source* source, const sampler* taps, coordinate at) {
  const index_t y = min(at.y, source->frame.last_row);
  float pixel[3];
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const frame_channel from = source->frame.channels[channel];
    const int shift = channel != 0 && CHROMA_PIXEL != 0;
    pixel[channel] =
        sample_of(from.samples[from.offset + taps->frame * from.frame_stride +
                               (y >> shift) * from.row_stride + (at.x >> shift) * from.pixel_stride]);
  }
  to_features(pixel, &source->frame.factors, true);
  return at.f == 0 ? pixel[0] : at.f == 1 ? pixel[1] : pixel[2];
}

#else

INLINE input_type element_at(const tensor_source* source, coordinate at) {
  at.y = min(at.y, source->view.extent.y - 1);
  return source->elements[input_offset(source->view, at)];
}

INLINE float sample_at(const resample_source* source, const sampler* taps, coordinate at) {
  return sample_of(element_at(&source->tensor, at));
}

#endif

// With `fixed_taps` a window brings its weights along, so the rest of a formula need not stay in registers.
INLINE float tap_weight(const sampler* taps, window from, index_t tap, int fixed_taps) {
  return fixed_taps != 0 ? fixed_weight(taps, from, (int)tap) : weight_of(taps, from, tap);
}

// What the epilogue takes for the three windows of `at`. Taps whose weight is 0 contribute nothing.
// `fixed_taps` is what `window_at` was given for y and x.
INLINE float resample_tap_by_tap(const resample_source* source, const sampler* taps, window z, window y,
                                 window x, int fixed_taps, float fill, coordinate at) {
  const bool y_first = filters_y_first(taps);
  const window inner = y_first ? y : x, outer = y_first ? x : y;
  float value = 0.0f, carried_lines = 0.0f;
  for (index_t layer = 0; layer < z.taps; ++layer) {
    for (index_t line = 0; line < outer.taps; ++line) {
      float sum = 0.0f, carried = 0.0f;
#pragma unroll 1
      for (index_t tap = 0; tap < inner.taps; ++tap) {
        const coordinate from = {at.b,
                                 at.f,
                                 0,
                                 z.first + layer,
                                 y.first + (y_first ? tap : line),
                                 x.first + (y_first ? line : tap)};
        sum = with_tap(sum, tap_weight(taps, inner, tap, fixed_taps) * FIRST_PASS_SCALE,
                       sample_at(source, taps, from));
        carry_at(tap, &carried, &sum, 1);
      }
      add_carried(&carried, &sum, 1);
      const float weight = weight_of(taps, z, layer) * tap_weight(taps, outer, line, fixed_taps);
      value = with_tap(value, weight * SECOND_PASS_SCALE, passed_on(sum, inner.coverage, fill));
      carry_at(line, &carried_lines, &value, 1);
    }
  }
  add_carried(&carried_lines, &value, 1);
  return finished(value, inner.coverage, z.coverage * outer.coverage, fill, FROM_FRAME);
}
