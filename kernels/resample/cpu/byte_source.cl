// The input rows of resample_byte_rows: of a tensor, of a frame, or of a frame's mixed colours.
//
// CHANNELS    the channels of a tile
// FROM_FRAME  see source.h
#pragma once

#include "resample/cpu/byte_rows_arguments.h"
#include "resample/cpu/byte_taps.cl"
#include "resample/cpu/tiles.cl"

#if FROM_FRAME
#include "resample/cpu/byte_colours.cl"
#endif

#if FROM_FRAME

INLINE row_shape shape_of(const resample_byte_rows_arguments* given) {
#if MIXES_COLOURS
  row_shape shape = {.pixel = CHANNELS, .last_start = (int)given->stage.converted_pitch - 16};
#else
  row_shape shape = {.pixel = FRAME_PIXEL, .last_start = (int)given->input_width * FRAME_PIXEL - 16};
#endif
#pragma unroll
  for (int each = 0; each < CHANNELS; ++each)
    shape.channels[each] = MIXES_COLOURS ? each : FRAME_PIXEL == 1 ? 0 : REVERSED ? 2 - each : each;
  return shape;
}

INLINE const global uchar* input_row(const resample_source* source, coordinate plane, int y) {
  return frame_row_at(&source->frame, plane.b, y).channels[0];
}

#else

INLINE row_shape shape_of(const resample_byte_rows_arguments* given) {
  const view input = given->source.tensor.view;
  const coordinate corner = {0};
  row_shape shape = {.pixel = (int)input.strides.stride.x};
#pragma unroll
  for (int each = 0; each < CHANNELS; ++each) {
    shape.channels[each] =
        (int)(input_offset(input, advanced(corner, AXIS_F, each)) - input_offset(input, corner));
  }
  shape.last_start = ((int)given->input_width - 1) * shape.pixel + shape.channels[CHANNELS - 1] - 15;
  return shape;
}

INLINE const global uchar* input_row(const resample_source* source, coordinate plane, int y) {
  const tensor_source* from = &source->tensor;
  return from->elements + row_offset(tensor_rows(from->elements, from->view, from->size, plane), 0, y);
}

#endif
