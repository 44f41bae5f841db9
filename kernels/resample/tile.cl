// A group makes a tile of one item of the output. Its items lie in strips of TILE_LANES, and each takes
// TILE_STEPS pixels down the tile, or as many squares of pixels. Past the output's edge they make its last
// ones again, which the stage has room for.
//
// TILE_LANES, TILE_STRIPS  their product is the size of the group
// TILE_STEPS, TILE_UNIT    the second is the side of a square, or 1
// TILE_ADVANCE             the pixels from one tile to the next. If less than their width, they overlap
// TEAM_LANES               32 neighbouring items cover so many lanes of several strips
// WORD_ROWS                the stage's rows start with words. Otherwise they lie as in common/stage.cl
// TRANSPOSES               lanes go down the output, and steps along its rows. See source.h
// FEATURES, DIRECT, PACKED  see staged_pixels.cl
#pragma once

#include "common/epilogue.cl"
#include "resample/samples.cl"
#include "resample/staged_pixels.cl"
#include "resample/tile.h"

#define TILE_BREADTH (TILE_LANES * TILE_UNIT)
#define TILE_LENGTH (TILE_STRIPS * TILE_STEPS * TILE_UNIT)
#define TILE_WIDTH (TRANSPOSES ? TILE_LENGTH : TILE_BREADTH)
#define LANE_AXIS (TRANSPOSES ? AXIS_Y : AXIS_X)
#define STEP_AXIS (TRANSPOSES ? AXIS_X : AXIS_Y)

typedef struct {
  coordinate corner;
  int lanes, length;  // As far as they lie inside the output.
  int lane, strip;    // The item's own.
  index_t begin[OUTPUT_PLANES];
  local output_type* staged[OUTPUT_PLANES];
} tile;

// Where the last square of a side starts. It may reach past the end.
INLINE int last_square(int side) { return (side - 1) & -TILE_UNIT; }

INLINE tile own_tile(const tiled_output* output) {
  index_t number = group_index();
  const index_t x = take_digit(&number, output->grid.across) * TILE_ADVANCE,
                y = take_digit(&number, output->grid.down) * (TRANSPOSES ? TILE_BREADTH : TILE_LENGTH);
  tile made = {.corner = {number, 0, 0, 0, y, x}};
  made.lanes = lanes_in(output->view.extent, made.corner, LANE_AXIS, TILE_BREADTH);
  made.length = lanes_in(output->view.extent, made.corner, STEP_AXIS, TILE_LENGTH);
  const uint item = get_local_id(0), team = item / 32, teams_across = TILE_LANES / TEAM_LANES;
  made.lane =
      min((int)(team % teams_across * TEAM_LANES + item % TEAM_LANES) * TILE_UNIT, last_square(made.lanes));
  made.strip = (int)(team / teams_across * (32 / TEAM_LANES) + item % 32 / TEAM_LANES);
#pragma unroll
  for (int plane = 0; plane < OUTPUT_PLANES; ++plane) {
    made.begin[plane] = output_offset(output->view, advanced(made.corner, AXIS_F, plane));
    made.staged[plane] =
        staged_output(output->stage + plane * (int)output->plane_size, WORD_ROWS ? 0 : made.begin[plane]);
  }
  return made;
}

// How far along the tile the item's pixel of this step lies.
INLINE int place_of(const tile* own, int step) { return (step * TILE_STRIPS + own->strip) * TILE_UNIT; }

INLINE coordinate pixel_at(const tile* own, int place) {
  return advanced(advanced(own->corner, LANE_AXIS, own->lane), STEP_AXIS,
                  min(place, last_square(own->length)));
}

INLINE int staged_place(const tiled_output* output, const tile* own, int place) {
  return (TRANSPOSES ? own->lane : place) * (int)output->pitch +
         (TRANSPOSES ? place : own->lane) * OUTPUT_PIXEL;
}

// `values` are the features of the item's pixel at `place`, before the epilogue.
INLINE void store_pixel(const tiled_output* output, const tile* own, int place, const float* values,
                        const epilogue_state* fused) {
#pragma unroll
  for (int feature = 0; feature < FEATURES; ++feature) {
    const coordinate at = advanced(pixel_at(own, place), AXIS_F, feature);
    const output_type result = result_of(epilogue(fused, values[feature], at));
    if (DIRECT) store_directly(output->elements, output->view, at, result);
    if (!DIRECT)
      (own->staged[PACKED ? 0 : feature] + staged_place(output, own, place))[PACKED ? feature : 0] = result;
  }
}
