// For any frames, such as those that are turned or lie in images. Neighbouring items read neighbouring
// columns of the frame as it is stored, and go down its rows. A quarter turn happens in the tile's stage.
//
// TAPS  see frame_window.cl; or 0 if windows have any length

#include "resample/gather_arguments.h"
#include "resample/tap_by_tap.cl"
#include "resample/write_tile.cl"

#if TAPS != 0

#include "resample/frame_window.cl"

// One tap also serves a filter whose windows all have a single weight, wherever that lies in them.
INLINE axis_window stored_window(const sampler* taps, int axis, index_t position, bool is_reversed,
                                 index_t last) {
  const window found = window_at(taps, axis, position, TAPS > 1 ? TAPS : 0);
  axis_window made = {.first = found.first, .coverage = found.coverage};
#pragma unroll 1
  for (int tap = 1; TAPS == 1 && tap < found.taps; ++tap)
    made.first = weight_of(taps, found, tap) != 0.0f ? found.first + tap : made.first;
  if (is_reversed) made.first = (int)last - made.first - (TAPS - 1);
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap)
    made.weights[tap] =
        is_reversed ? fixed_weight(taps, found, TAPS - 1 - tap) : fixed_weight(taps, found, tap);
  return made;
}

// The group shares the windows of its steps. Each takes two vectors, of which short windows use one.
INLINE void share_window(local float4* words, axis_window from) {
  words[0] = (float4)(as_float(from.first), from.coverage, from.weights[0], from.weights[1 % TAPS]);
  if (TAPS > 2) words[1] = (float4)(from.weights[2 % TAPS], from.weights[3 % TAPS], 0.0f, 0.0f);
}

INLINE axis_window shared_window(const local float4* words) {
  const float4 head = words[0];
  axis_window made = {.first = as_int(head.x), .coverage = HAS_FILL ? head.y : 1.0f};
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap)
    made.weights[tap] = tap < 2 ? of_feature(head, 2 + tap) : of_feature(words[1], tap - 2);
  return made;
}

INLINE void make_pixels(const resample_gather_arguments* given, const tile* own, const sampler* taps,
                        const epilogue_state* fused, IMAGE_PARAMETERS) {
  const frame_source* source = &given->source.frame;
#pragma unroll 1
  for (int place = (int)get_local_id(0); place < TILE_LENGTH; place += TILE_LANES * TILE_STRIPS) {
    share_window(given->step_windows + 2 * place,
                 stored_window(taps, STEP_AXIS, component(pixel_at(own, place), STEP_AXIS),
                               source->reverses_y, source->last_row));
  }
  const axis_window across = stored_window(taps, LANE_AXIS, component(pixel_at(own, 0), LANE_AXIS),
                                           source->reverses_x, source->last_column);
  const column_start start = frame_column(source, taps->frame, across.first);
  const float fill[3] = {given->fill.x, given->fill.y, given->fill.z};
  barrier(CLK_LOCAL_MEM_FENCE);
  // Between them, neighbouring items ask the cache for the rows of all their steps.
  const axis_window ahead =
      shared_window(given->step_windows + 2 * place_of(own, get_local_id(0) % TILE_STEPS));
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap) {
    if (ahead.coverage * across.coverage != 0.0f) touch_frame_row(source, start, ahead.first + tap);
  }

#pragma unroll 1
  for (int step = 0; step < TILE_STEPS && step * TILE_STRIPS < own->length; step += BATCH) {
    axis_window down[BATCH];
    bool shows_frame = !HAS_FILL;
#pragma unroll
    for (int each = 0; each < BATCH; ++each) {
      down[each] = shared_window(given->step_windows + 2 * place_of(own, step + each));
      shows_frame = shows_frame || down[each].coverage != 0.0f;
    }
    if (!shows_frame || across.coverage == 0.0f) {
#pragma unroll
      for (int each = 0; each < BATCH; ++each)
        store_pixel(&given->output, own, place_of(own, step + each), fill, fused);
      continue;
    }
    window_samples samples[BATCH];
#pragma unroll
    for (int each = 0; each < BATCH; ++each)
      load_window(samples[each], source, start, down[each].first, IMAGES);
#pragma unroll
    for (int each = 0; each < BATCH; ++each) {
      float values[3];
      filter_window(values, samples[each], source, across, down[each], given->fill,
                    across.coverage == 1.0f && down[each].coverage == 1.0f);
      store_pixel(&given->output, own, place_of(own, step + each), values, fused);
    }
  }
}

#else

INLINE void make_pixels(const resample_gather_arguments* given, const tile* own, const sampler* taps,
                        const epilogue_state* fused, IMAGE_PARAMETERS) {
  const window z = window_at(taps, AXIS_Z, 0, 0),
               across = window_at(taps, LANE_AXIS, component(pixel_at(own, 0), LANE_AXIS), 0);
#pragma unroll 1
  for (int place = own->strip; place < own->length; place += TILE_STRIPS) {
    const coordinate at = pixel_at(own, place);
    const window down = window_at(taps, STEP_AXIS, component(at, STEP_AXIS), 0);
    float values[3] = {given->fill.x, given->fill.y, given->fill.z};
    if (across.coverage * down.coverage != 0.0f) {
      resample_tap_by_tap(values, FEATURES, &given->source, taps, z, TRANSPOSES ? across : down,
                          TRANSPOSES ? down : across, 0, given->fill, at, IMAGES);
    }
    store_pixel(&given->output, own, place, values, fused);
  }
}

#endif

KERNEL void resample_gather(resample_gather_arguments given, const epilogue_state* fused, IMAGE_PARAMETERS) {
  const tile own = own_tile(&given.output);
  const sampler taps = sampler_for(given.windows, own.corner.b);
  make_pixels(&given, &own, &taps, fused, IMAGES);
  write_tile(&given.output, &own);
}
