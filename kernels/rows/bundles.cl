// Items load runs of WIDTH positions along one axis. If that axis belongs to the rows, a bundle is one row,
// and the lanes merge in the end. If not, a bundle is WIDTH neighbouring rows, one in each lane. Either way a
// step is one run of a bundle.
//
// RUN_AXIS, ALONG                  that axis, and whether it belongs to the rows
// SHIFTS                           a line's first run starts before it, at an aligned address
// WHOLE_RUNS                       no run reaches outside its line
// STEP_DIGITS                      see bundles.h
// INPUT_ADJACENT, OUTPUT_ADJACENT  the elements of a run are adjacent there
// EPILOGUE_VARIES                  the epilogue must not be given a lane outside the line
#pragma once

#include "common/input.cl"
#include "common/walk.cl"
#include "rows/bundles.h"
#include "rows/statistics.cl"

// The lanes from `first` up to `end` are elements.
typedef struct {
  int first, end;
} lane_range;

typedef struct {
  coordinate at;
  lane_range lanes;
} run_place;

INLINE bool has_lane(lane_range lanes, int lane) { return lane >= lanes.first && lane < lanes.end; }
INLINE bool is_whole(lane_range lanes) { return lanes.first == 0 && lanes.end == WIDTH; }

INLINE real numbered_lanes(void) {
  real numbers;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) LANE(numbers, lane) = lane;
  return numbers;
}

// The lanes that count. No mask is needed for a lane without a row, which is never stored, or for a neutral
// one.
INLINE truth live_lanes(lane_range lanes) {
  if (!ALONG || WHOLE_RUNS || HAS_NEUTRAL) return ALL_LANES;
  return (numbered_lanes() < (float)lanes.end) &
         (SHIFTS ? numbered_lanes() >= (float)lanes.first : ALL_LANES);
}

INLINE run_place run_at(bundles given, coordinate at) {
  const int shift = SHIFTS ? input_locate(given.input, at) & (WIDTH - 1) : 0;
  at = advanced(at, RUN_AXIS, -shift);
  const index_t start = component(at, RUN_AXIS), room = component(given.extent, RUN_AXIS) - start;
  return (run_place){at,
                     {SHIFTS && start < 0 ? shift : 0, WHOLE_RUNS ? WIDTH : (int)min(room, (index_t)WIDTH)}};
}

// Where a lane's element lies along the one axis of a row that PICKS.
INLINE real positions_of(run_place place, index_t step) {
  return ALONG ? numbered_lanes() + (float)component(place.at, RUN_AXIS) : (real)((float)step);
}
