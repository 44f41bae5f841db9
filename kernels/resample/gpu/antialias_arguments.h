// The arguments of resample_antialias.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "resample/windows/sampler.h"

// A tile is `rows` rows of `segment` pixels, in the `channels` channels that the input interleaves with x.
typedef struct {
  divider segments, strips, depth, channel_groups;  // The digits of a tile's number, fastest first.
  index_t segment, rows, channels;
  index_t pixel;  // The input's stride along x.
  // In an input pixel, feature f is at first_channel + f * channel_step.
  index_t first_channel, channel_step;
} antialias_grid;

// How the items of a group share a tile out.
typedef struct {
  divider loads;    // In one input row.
  divider inner;    // The tile's channels or its pixels, whichever the output has innermost.
  divider columns;  // Its channels times its pixels.
} antialias_shares;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  index_t input_size;  // Of the buffer. No wide load may reach past it.
  antialias_grid grid;
  antialias_shares shares;
  local float4* stage;
  resample_windows windows;
  float4 fill;
} resample_antialias_arguments;
