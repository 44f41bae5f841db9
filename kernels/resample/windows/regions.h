// Windows for a list of regions, which the host need never see. regions.cl works them out.
#pragma once

#include "common/index.cl"

// A list of four columns has no `frame`.
typedef struct {
  int x, y, width, height, frame;
} region_row;

// Each region is cut out of a frame, and resized into one item of the output.
typedef struct {
  const global int* words;
  index_t offset, row_stride, columns;
  index_t fit;
  index_t frames, frame_height, frame_width, output_height, output_width;
} region_list;

// A filter is stretched by the ratio of input to output, but only within these limits.
typedef struct {
  float least, most;
} filter_widths;

typedef struct {
  region_list list;
  filter_widths if_any_grows, if_none_grows;  // Of a region's two axes.
  float cubic_coefficient;
} window_regions;
