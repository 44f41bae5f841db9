// The arguments of resample_regions.
#pragma once

#include "common/output.cl"
#include "resample/source.h"
#include "resample/windows/sampler.h"

// A strip has room for the windows of so many rows, of which one marks its end.
enum { STRIP_WINDOWS = 32, MOST_STRIPS = 2 };

// A group makes a tile: `strips` strips of `runs` items, one below the other. The strips of a region's first
// `long_tiles` have `long_rows`, and the others `short_rows`. Groups are numbered by their tile from the top,
// then by region, and then from the left.
typedef struct {
  divider across, regions, runs;
  index_t strips, long_tiles, long_rows, short_rows;
} region_tiles;

typedef struct {
  resample_source source;
  global output_type* output;
  view output_view;
  resample_windows windows;
  float4 fill;
  region_tiles tiles;
  local float4* row_windows;
} resample_regions_arguments;
