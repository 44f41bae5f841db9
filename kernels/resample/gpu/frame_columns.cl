// How resample_interpolate reads frames, with the interface of tensor_columns.cl. A column is the three
// features of one pixel.
//
// CHROMA_PIXEL, CHROMA_PAIR  see camera/format.cl
#pragma once

#include "resample/frame_taps.cl"
#include "resample/gpu/cells.cl"

INLINE const global input_type* streamed_buffer(const resample_source* source) {
  return source->frame.channels[0].samples;
}
#define READS_ONE_STREAM (CHROMA_PIXEL == 0)

INLINE column_start start_of(const resample_source* source, const cell* own, int column, index_t frame,
                             index_t x) {
  return frame_column(&source->frame, frame, x);
}

INLINE void load_samples(float* samples, const resample_source* source, index_t z, index_t y,
                         column_start start, index_t tap) {
  load_frame_tap(samples, &source->frame, start, SHARES_CHROMA ? y : min(y, source->frame.last_row), tap, 0);
  to_features(samples, &source->frame.factors, true);
}

INLINE void touch_row(const resample_source* source, index_t z, index_t y, column_start start) {
  touch_frame_row(&source->frame, start, y);
}
