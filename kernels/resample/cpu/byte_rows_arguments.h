// The arguments of resample_byte_rows.
#pragma once

#include "common/output.cl"
#include "resample/cpu/byte_taps.cl"
#include "resample/cpu/tiles.h"
#include "resample/source.h"
#include "resample/windows/sampler.h"

// Its arrays have room for any tile.
typedef struct {
  local float8* restrict lines;  // The ring. With HAS_FILL two more follow: coverage, and the fill's share.
  index_t line_count, line_pitch;
  local filter_step* restrict steps;
  local int* restrict column_windows;
  local int* restrict row_windows;
  local int* restrict needed;  // The columns, until the steps are listed; then the rows.
#if MIXES_COLOURS
  local int8* restrict colour_steps;
  local uchar* restrict converted;
  index_t converted_pitch;
#endif
} byte_rows_stage;

typedef struct {
  resample_source source;
  global output_type* output;
  view output_view;
  resample_tile_grid grid;
  byte_rows_stage stage;
  index_t input_width, column_taps, row_taps;
  index_t fraction_bits;  // Of fixed-point weights along x.
  resample_windows windows;
  float4 fill;
} resample_byte_rows_arguments;
