// The input of the kernels that serve both resample and preprocess: a tensor, or a camera's frames.
//
// FROM_FRAME  the input is frames
#pragma once

#include "common/input.cl"
#include "common/view.h"

typedef struct {
  const global input_type* elements;
  view view;
  index_t size;  // Of the buffer. No wide load may reach past it.
} tensor_source;

// Where the samples of one channel lie, such as red or luma.
typedef struct {
  const global input_type* samples;
  index_t size;  // Of the buffer.
  index_t offset, frame_stride, row_stride, pixel_stride;
} frame_channel;

// A feature of the output is each channel times its factor, plus the offset.
typedef struct {
  float factors[3];
  float offset;
} colour_mix;

// Channels that share a plane come in the order in which they lie in its pixels.
typedef struct {
  frame_channel channels[3];
  index_t subsampled;  // 1 for YUV, whose second and third channel have half the width and height.
  index_t last_row;
  colour_mix colours[3];  // For each feature.
} frame_source;

typedef struct {
#if FROM_FRAME
  frame_source frame;
#else
  tensor_source tensor;
#endif
} resample_source;
