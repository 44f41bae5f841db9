// Many small adaptive windows, on packed planes. An item pools one window. A group's windows follow one
// another, so the input rows under them are one stretch of memory, which the group stages first.

#include "common/stage.cl"
#include "pool/finish.cl"
#include "pool/gpu/adaptive_arguments.h"

// One load, where a copy of the struct would take two.
INLINE pool_range range_at(const global pool_range* entry) {
  const int2 both = *(const global int2*)entry;
  return (pool_range){both.x, both.y};
}

KERNEL void pool_adaptive(pool_adaptive_arguments given, const epilogue_state* fused) {
  const index_t first = group_index() * (index_t)get_local_size(0),
                last = min(first + (index_t)get_local_size(0), given.window_count) - 1;
  index_t first_plane = quotient(first, given.output_width), last_plane = quotient(last, given.output_width);
  const int top = given.ranges[take_digit(&first_plane, given.output_height)].begin,
            bottom = given.ranges[take_digit(&last_plane, given.output_height)].end;
  const int width = (int)given.input_width, height = (int)given.input_height;

  // Until the last of these steps, at.b counts planes.
  coordinate at = {min(item_index(), last)};
  at.x = take_digit(&at.b, given.output_width);
  at.y = take_digit(&at.b, given.output_height);
  const pool_range down = range_at(given.ranges + at.y),
                   across = range_at(given.ranges + given.output_height.divisor + at.x);
  const int corner = ((int)(at.b - first_plane) * height + down.begin - top) * width + across.begin;
  at.f = take_digit(&at.b, given.features);

  const index_t begin = given.input_origin + (first_plane * height + top) * width;
  const int length = ((int)(last_plane - first_plane) * height + bottom - top) * width;
  const local input_type* row =
      stage_input(given.stage, given.input, given.input_size, begin, length, STREAMED) + corner;
  if (item_index() > last) return;
  const int rows = down.end - down.begin, columns = across.end - across.begin;
  partial whole = EMPTY_PARTIAL;
  float carried = 0.0f;
#pragma unroll 1
  for (int y = 0; y < rows; ++y, row += width) {
    // Most windows are at most four wide, and never enter the second loop.
#pragma unroll
    for (int x = 0; x < 4; ++x) whole = combined(whole, partial_of(x < columns ? row[x] : neutral_element()));
#pragma unroll 4
    for (int x = 4; x < columns; ++x) {
      whole = combined(whole, partial_of(row[x]));
      carry_partials(x, &carried, &whole, 1);
    }
    carry_partials(0, &carried, &whole, 1);
  }
  add_carried_partials(&carried, &whole, 1);
  given.output[output_offset(given.output_view, at)] = finished(fused, whole, divisor_of(rows * columns), at);
}
