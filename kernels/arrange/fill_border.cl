// Fills what lies around a box of the output, and zeroes the block tails, without visiting the box.
//
// The border is cut into a slab for each axis: the positions that are outside the box along that axis, and
// inside it along all earlier ones.

#include "arrange/fill_border_arguments.h"
#include "common/fill.cl"

INLINE index_t slab_extent(view output, coordinate box, int slab, int axis) {
  const index_t stored = component(output.stored, axis), inner = component(box, axis);
  return axis < slab ? inner : axis == slab ? stored - inner : stored;
}

// From a slab's coordinates to the output's.
INLINE coordinate in_output(coordinate at, coordinate begin, coordinate box, int slab) {
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    const bool past_box = axis == slab && component(at, axis) >= component(begin, axis);
    at = advanced(at, axis, axis < slab ? component(begin, axis) : past_box ? component(box, axis) : 0);
  }
  return at;
}

KERNEL void fill_border(fill_border_arguments given) {
  index_t number = item_index();
  int slab = AXIS_B;
  while (slab <= AXIS_X && number >= component(given.slab_items, slab))
    number -= component(given.slab_items, slab++);
  if (slab > AXIS_X) return;

  view runs = given.output_view;
  runs.stored = (coordinate){0};
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    const index_t extent = slab_extent(given.output_view, given.box, slab, axis);
    runs.stored = advanced(runs.stored, axis,
                           axis == OUTPUT_INNER_AXIS ? (extent + given.run - 1) / given.run : extent);
  }
  coordinate first;
  output_stored_position(runs, number, &first);
  const index_t own = component(first, OUTPUT_INNER_AXIS);
  const index_t end =
      min(own * given.run + given.run, slab_extent(given.output_view, given.box, slab, OUTPUT_INNER_AXIS));
  const output_type value = FILL_AS(output, given.fill);
  for (index_t position = own * given.run; position < end; ++position) {
    const coordinate at =
        in_output(advanced(first, OUTPUT_INNER_AXIS, position - own), given.begin, given.box, slab);
    given.output[output_offset(given.output_view, at)] = is_element(given.output_view, at) ? value : 0;
  }
}
