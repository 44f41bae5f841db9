// A warp, tile by tile. A team of items covers a patch rather than a row, so that at any angle its loads fall
// into few cache lines.

#include "resample/frame_window.cl"
#include "resample/write_tile.cl"
#include "warp/positions.cl"
#include "warp/tiles_arguments.h"

INLINE axis_window wanted_window(float position) {
  axis_window made = {.coverage = 1.0f};
  made.first = as_int(taps_around(made.weights, position));
  return made;
}

// The taps that lay outside the frame count towards the fill value. `furthest` is the last `first` inside it.
INLINE axis_window moved_inside(axis_window wanted, int furthest) {
  axis_window made = {.first = clamp(wanted.first, 0, furthest)};
#pragma unroll
  for (int each = 0; each < TAPS * TAPS; ++each) {
    const int tap = each / TAPS, source = each % TAPS;
    const float weight = made.first + tap - source == wanted.first ? wanted.weights[source] : 0.0f;
    made.weights[tap] += weight, made.coverage += weight;
  }
  return made;
}

KERNEL void warp_tiles(warp_tiles_arguments given, const epilogue_state* fused, IMAGE_PARAMETERS) {
  const frame_source* source = &given.source.frame;
  const tile own = own_tile(&given.output);
  const warp matrix = warp_for(given.matrices, own.corner.b);
  const int right = (int)source->last_column - (TAPS - 1), bottom = (int)source->last_row - (TAPS - 1);
#pragma unroll 1
  for (int step = 0; step < TILE_STEPS && step * TILE_STRIPS < own.length; step += BATCH) {
    axis_window across[BATCH], down[BATCH];
    bool is_inside = true;
#pragma unroll
    for (int each = 0; each < BATCH; ++each) {
      const float2 position = position_of(&matrix, pixel_at(&own, place_of(&own, step + each)));
      across[each] = wanted_window(position.x), down[each] = wanted_window(position.y);
      is_inside =
          is_inside && (uint)across[each].first <= (uint)right && (uint)down[each].first <= (uint)bottom;
    }
#pragma unroll
    for (int each = 0; each < BATCH; ++each) {
      if (!is_inside)
        across[each] = moved_inside(across[each], right), down[each] = moved_inside(down[each], bottom);
    }
    window_samples samples[BATCH];
#pragma unroll
    for (int each = 0; each < BATCH; ++each)
      load_window(samples[each], source, frame_column(source, matrix.frame, across[each].first),
                  down[each].first, IMAGES);
    float values[BATCH][3];
#pragma unroll
    for (int each = 0; each < BATCH; ++each)
      filter_window(values[each], samples[each], source, across[each], down[each], given.fill, is_inside);
#pragma unroll
    for (int each = 0; each < BATCH; ++each)
      store_pixel(&given.output, &own, place_of(&own, step + each), values[each], fused);
  }
  write_tile(&given.output, &own);
}
