// Global pooling on a CPU, where each plane is one run in memory. An item pools a few planes.

#include "common/walk.cl"
#include "pool/cpu/lines.cl"
#include "pool/cpu/whole_planes_arguments.h"
#include "pool/finish.cl"

// The lanes are joined and start afresh after so many terms, which keeps a float sum accurate.
enum { TERMS_IN_LANE = 256 };

KERNEL void pool_whole_planes(pool_whole_planes_arguments given, const epilogue_state* fused, index_t task) {
  coordinate at;
  walk_to(given.order, task, &at);
  const index_t length = given.plane_size, runs = length / LANES;
  const divisor by = divisor_of(length);
  for (int plane = lanes_in(given.output_view.stored, at, AXIS_F, (int)given.planes); plane > 0;
       --plane, ++at.f) {
    output_type result = 0;
    if (is_element(given.output_view, at)) {
      const global input_type* from = given.input + input_offset(given.input_view, at);
      partial whole = EMPTY_PARTIAL, held[LANES];
      float carried = 0.0f;
      // Short planes end before the CPU's own prefetcher has noticed them.
      fetch_ahead(from, 2048);
      fetch_ahead(from, 2048 + 64);
#pragma unroll 1
      for (index_t run = 0; run < runs; run += TERMS_IN_LANE) {
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane) given.line[lane] = EMPTY_PARTIAL;
        combine_lanes(held, given.line, from + run * LANES, LANES,
                      (int)min(runs - run, (index_t)TERMS_IN_LANE));
        keep_lanes(given.line, held);
#pragma unroll
        for (int gap = LANES / 2; gap > 0; gap /= 2) {
#pragma unroll
          for (int lane = 0; lane < gap; ++lane) held[lane] = combined(held[lane], held[lane + gap]);
        }
        whole = combined(whole, held[0]);
        carry_partials(0, &carried, &whole, 1);
      }
#pragma unroll 1
      for (index_t each = runs * LANES; each < length; ++each)
        whole = combined(whole, partial_of(from[each]));
      add_carried_partials(&carried, &whole, 1);
      result = finished(fused, whole, by, at);
    }
    given.output[output_offset(given.output_view, at)] = result;
  }
}
