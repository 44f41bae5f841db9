// Joins the parts that the groups of large_windows.cl have made of each window, and finishes it. An item
// takes one window of one feature.
//
// FEATURES  as in large_windows.cl

#include "common/walk.cl"
#include "pool/finish.cl"
#include "pool/gpu/join_arguments.h"

KERNEL void pool_join(pool_join_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!walk_to(given.order, item_index() / FEATURES, &at)) return;
  at.f += item_index() % FEATURES;
  if (room_in(given.output_view.stored, at, AXIS_F) <= 0) return;
  partial whole = EMPTY_PARTIAL;
  float carried = 0.0f;
#pragma unroll 16
  for (index_t part = 0; part < given.part_count; ++part) {
    whole = combined(whole, given.parts[item_index() * given.part_count + part]);
    carry_partials(part, &carried, &whole, 1);
  }
  add_carried_partials(&carried, &whole, 1);
  const index_t counted = counted_taps(given.windows, at);
  given.output[output_offset(given.output_view, at)] =
      is_element(given.output_view, at) ? finished(fused, whole, divisor_of(counted), at) : 0;
}
