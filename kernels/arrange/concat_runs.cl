// Joins several inputs in one launch, and writes the output in the order of memory. An item fills a stretch
// of a line; see ops/arrange/stretches.hpp.
//
// RUN_AXIS, JOIN_AXIS  the axis of the lines, and that along which the parts follow one another
// WIDTH                if it is more than 1, a stretch is one aligned run of so many elements
// PARTS                how many inputs there are

#include "arrange/concat_runs_arguments.h"
#include "common/transfer.cl"
#include "common/walk.cl"

// The element for a position of the output. `end` is where its part ends.
INLINE const global input_type* source_of(concat_runs_arguments given, coordinate at, index_t* end) {
#pragma unroll
  for (int each = 0; each < PARTS; ++each) {
    const concat_part part = given.parts[each];
    *end = part.end;
    if (each + 1 == PARTS || component(at, JOIN_AXIS) < part.end)
      return part.data + input_locate(part.strides, at);
  }
  return 0;
}

KERNEL void concat_runs(concat_runs_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!walk_to(given.order, item_index(), &at)) return;
  int left = lanes_in(given.box, at, RUN_AXIS, WIDTH > 1 ? WIDTH : (int)given.length);
  at = advanced(at, JOIN_AXIS, given.begin);
  global output_type* to = given.output + output_locate(given.output_strides, at);
  index_t end;

  if (WIDTH > 1 && left == WIDTH) {
    input_type run[WIDTH];
    output_type results[WIDTH];
    input_load_run(run, source_of(given, at, &end), WIDTH, WIDTH);
    transfer_run(fused, results, run, WIDTH, 0, at, RUN_AXIS);
    output_store_run(to, results, WIDTH, WIDTH);
    return;
  }
  while (left > 0) {
    const global input_type* from = source_of(given, at, &end);
    const int count = RUN_AXIS == JOIN_AXIS ? (int)min((index_t)left, end - component(at, RUN_AXIS)) : left;
    FOR_ELEMENTS(each, count)
    to[each] = transfer(fused, from[each], 0, advanced(at, RUN_AXIS, (index_t)each));
    at = advanced(at, RUN_AXIS, count);
    to += count, left -= count;
  }
}
