// Large windows, and those whose size follows the extents. Several items share a window: each pools a slice
// of it, and they join their results in local memory. If there are too few windows to fill the device,
// several groups share one too. Each then pools a part of it, and join.cl joins the parts.
//
// SOURCE    how a slice is read: FROM_WINDOWS, FROM_PLANES or FROM_STAGE
// FEATURES  the adjacent features that an item pools side by side: WIDTH, or 1 if its loads run along a plane
// LOADS     how many loads an item has in flight

#include "common/stage.cl"
#include "common/walk.cl"
#include "pool/finish.cl"
#include "pool/gpu/large_windows_arguments.h"
#include "pool/gpu/loads.cl"

// Any window, in any layout.
#define FROM_WINDOWS 0
// A window is a whole plane, and a plane is one run in memory.
#define FROM_PLANES 1
// The same, but planes are small and adjacent, and the group stages its own first.
#define FROM_STAGE 2

// What a long sum keeps besides its partial results.
typedef struct {
  float carried[FEATURES];
  index_t batches;
} carrier;

// Combines `count` loads that lie `step` elements apart.
INLINE void combine_loads(partial* whole, carrier* rest, const global input_type* from, index_t step,
                          index_t count) {
#pragma unroll 1
  for (; count > 0; count -= LOADS, from += LOADS * step) {
    piece batch[pieces], loaded[pieces];
#pragma unroll
    for (int each = 0; each < LOADS; ++each) {
      load_bundle(loaded, from + each * step, each < count);
      join_bundle(batch, loaded, each == 0);
    }
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane)
      whole[lane % FEATURES] = combined(whole[lane % FEATURES], partial_in(batch, lane, LOADS));
    carry_partials(++rest->batches, rest->carried, whole, FEATURES);
  }
}

INLINE void combine_window(partial* whole, carrier* rest, const global input_type* input, view tensor,
                           pool_geometry windows, coordinate at, pool_sharing share, index_t slice) {
  const taps z = taps_of(windows.z, at.z), y = taps_of(windows.y, at.y), x = taps_of(windows.x, at.x);
  const index_t across = take_digit(&slice, share.slices_across),
                down = share.slices_down * windows.y.dilation;
  at.y = y.first + slice * windows.y.dilation;
  const index_t count = taps_within(y.end - at.y, down);
  for (at.z = z.first; at.z < z.end; at.z += windows.z.dilation) {
    for (at.x = x.first + across * windows.x.dilation; at.x < x.end;
         at.x += share.slices_across.divisor * windows.x.dilation) {
      combine_loads(whole, rest, input + input_offset(tensor, at), down * input_step(tensor, AXIS_Y), count);
    }
  }
}

// The plane may start anywhere. Elements before its first aligned run, or after its last, come one by one.
INLINE void combine_plane(partial* whole, carrier* rest, const global input_type* input, index_t start,
                          index_t length, index_t slice, index_t slices) {
  const index_t head = min(-start & (WIDTH - 1), length), runs = (length - head) / WIDTH,
                loose = length - runs * WIDTH;
  combine_loads(whole, rest, input + start + head + slice * WIDTH, slices * WIDTH,
                taps_within(runs - slice, slices));
  for (index_t each = slice; each < loose; each += slices) {
    whole[0] = combined(whole[0], partial_of(input[start + (each < head ? each : each + runs * WIDTH)]));
  }
}

INLINE void store_window(const epilogue_state* fused, global output_type* output, view tensor,
                         pool_geometry windows, const partial* whole, coordinate at) {
  const index_t counted = counted_taps(windows, at);
  output_type run[FEATURES];
  finish_features(fused, run, whole, divisor_of(counted), FEATURES,
                  lanes_in(tensor.extent, at, AXIS_F, FEATURES), at);
  output_store_run(output + output_offset(tensor, at), run, FEATURES, FEATURES);
}

KERNEL void pool_large_windows(pool_large_windows_arguments given, const epilogue_state* fused) {
  const pool_geometry windows = given.windows;
  const pool_sharing share = given.share;
  const int item = (int)get_local_id(0), items = (int)get_local_size(0);
  index_t window = item, tile = group_index();
  const index_t lane = take_digit(&window, share.lanes), slice = take_digit(&window, share.slices);
  const index_t part = take_digit(&tile, share.parts);
  const index_t number = (tile * share.windows + window) * share.lanes.divisor + lane;
  coordinate at;
  const bool stores = walk_to(given.order, number, &at) && window < share.windows &&
                      room_in(given.output_view.stored, at, AXIS_F) > 0;
  const bool loads = stores && is_element(given.output_view, at);

  partial whole[FEATURES];
  carrier rest = {{0.0f}, 0};
#pragma unroll
  for (int each = 0; each < FEATURES; ++each) whole[each] = EMPTY_PARTIAL;
  const index_t own_slice = part * share.slices.divisor + slice;
#if SOURCE == FROM_WINDOWS
  if (loads) combine_window(whole, &rest, given.input, given.input_view, windows, at, share, own_slice);
#elif SOURCE == FROM_PLANES
  if (loads)
    combine_plane(whole, &rest, given.input, input_offset(given.input_view, at), windows.y.input, own_slice,
                  share.slices_down);
#else
  const index_t length = windows.y.input;
  const index_t first_plane = tile * share.windows,
                planes = given.input_view.extent.b * given.input_view.extent.f;
  const int count = (int)(min(share.windows, planes - first_plane) * length);
  // The planner has made sure that a tile's planes start on a chunk, and fit in LOADS chunks for each item.
  const local input_type* staged =
      stage_input(given.stage, given.input + given.input_view.strides.offset + first_plane * length, count, 0,
                  count, LOADS);
  const int begin = (int)(window * length + quotient(own_slice * length, share.slices));
  const int end = loads ? (int)(window * length + quotient((own_slice + 1) * length, share.slices)) : 0;
#pragma unroll 8
  for (int each = begin; each < end; ++each) whole[0] = combined(whole[0], partial_of(staged[each]));
#endif
  add_carried_partials(rest.carried, whole, FEATURES);

  // In each round the upper slices hand their results to the lower ones.
  for (int gap = (int)share.first_gap; gap > 0; gap /= 2) {
    if (slice >= gap && slice < 2 * gap) {
#pragma unroll
      for (int each = 0; each < FEATURES; ++each) given.slices[each * items + item] = whole[each];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (stores && slice < gap && slice + gap < share.slices.divisor) {
#pragma unroll
      for (int each = 0; each < FEATURES; ++each) {
        whole[each] =
            combined(whole[each], given.slices[each * items + item + gap * (int)share.lanes.divisor]);
      }
    }
  }

  if (!stores || slice != 0) return;
  if (share.parts.divisor == 1) {
    store_window(fused, given.output, given.output_view, windows, whole, at);
    return;
  }
#pragma unroll
  for (int each = 0; each < FEATURES; ++each)
    given.parts[(number * FEATURES + each) * share.parts.divisor + part] = whole[each];
}
