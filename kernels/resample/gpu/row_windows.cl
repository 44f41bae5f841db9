// How resample_interpolate gets the windows of its cell's rows.
//
// SHARES_ROWS  windows are costly to work out, and the cells of ROW_TEAM items have the same rows. So each
//              item works out the window of one row, for its whole team. Otherwise each finds its own
// TAPS         see interpolate.cl
#pragma once

#include "resample/gpu/interpolate_arguments.h"
#include "resample/windows/sampler.cl"

#if SHARES_ROWS

typedef row_window window_down;

// Returns the windows of the rows from `top` on. All items of the group call this together.
INLINE const local row_window* share_rows(resample_interpolate_arguments given, const sampler* taps,
                                          index_t top) {
  const int item = (int)get_local_id(0), member = item % ROW_TEAM;
  const window made = window_at(taps, AXIS_Y, top + member, TAPS);
  local row_window* shared = given.row_windows + item;
  shared->first = made.first, shared->coverage = made.coverage;
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap) shared->weights[tap] = fixed_weight(taps, made, tap);
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared - member;
}

INLINE window_down window_of_row(const sampler* taps, const local row_window* team_windows, int top, int y) {
  const local row_window* shared = team_windows + (y - top);
  return (row_window){shared->first,
                      shared->coverage,
                      {shared->weights[0], shared->weights[1], shared->weights[2], shared->weights[3]}};
}

INLINE float weight_down(const sampler* taps, window_down from, int tap) {
  return tap == 0   ? from.weights[0]
         : tap == 1 ? from.weights[1]
         : tap == 2 ? from.weights[2]
                    : from.weights[3];
}

#else

typedef window window_down;

INLINE const local row_window* share_rows(resample_interpolate_arguments given, const sampler* taps,
                                          index_t top) {
  return 0;
}

INLINE window_down window_of_row(const sampler* taps, const local row_window* team_windows, int top, int y) {
  return window_at(taps, AXIS_Y, y, TAPS);
}

INLINE float weight_down(const sampler* taps, window_down from, int tap) {
  return fixed_weight(taps, from, tap);
}

#endif
