// The arguments of resample_planar.
#pragma once

#include "common/output.cl"
#include "common/vectors.cl"
#include "resample/cpu/planar_taps.cl"
#include "resample/cpu/tiles.h"
#include "resample/source.h"
#include "resample/windows/sampler.h"

typedef struct {
  resample_source source;
  global output_type* output;
  view output_view;
  resample_tile_grid grid;
  local floats* restrict stage;         // A line for each channel.
  index_t line_pitch;                   // In vectors.
  local vector_taps* restrict entries;  // The windows of the tile's columns.
  index_t dots;                         // See planar_taps.cl.
  resample_windows windows;
  float4 fill;
} resample_planar_arguments;
