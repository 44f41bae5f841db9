// The input of the kernels that serve both resample and preprocess: a tensor, or a camera's frames.
//
// FROM_FRAME    the input is frames. The other options are only for them
// FRAME_PIXEL   the bytes in a pixel of the first plane
// CHROMA_PIXEL  the same for the planes of U and V, which have half the width and height: 2 if they share one
//               plane, else 1; or 0 if there are none
// REVERSED      the output has its three colours in the opposite order to the channels: see colours.cl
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

// How channels become colours, where they are mixed. See colours.cl.
typedef struct {
  float black;     // The luma that stands for black.
  float own[3];    // For each channel.
  float green[2];  // For the two chroma channels.
} colour_factors;

// Channels that share a plane come in the order in which they lie in its pixels.
typedef struct {
  frame_channel channels[3];
  index_t last_row;
  colour_factors factors;
} frame_source;

typedef struct {
#if FROM_FRAME
  frame_source frame;
#else
  tensor_source tensor;
#endif
} resample_source;
