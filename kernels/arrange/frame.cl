// Fills what lies around a box of the output, and zeroes the block tails, without visiting the box.
//
// The frame is cut into a slab for each axis: the positions that are outside the box along that axis, and
// inside it along all earlier ones.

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

// An item takes `run` positions along the innermost axis; `slab_items` counts the items of each slab.
KERNEL void fill_frame(global output_type* output, view output_view, coordinate begin, coordinate box,
                       coordinate slab_items, index_t run, FILL_PARAMETERS) {
  index_t number = item_index();
  int slab = AXIS_B;
  while (slab <= AXIS_X && number >= component(slab_items, slab)) number -= component(slab_items, slab++);
  if (slab > AXIS_X) return;

  view runs = output_view;
  runs.stored = (coordinate){0};
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    const index_t extent = slab_extent(output_view, box, slab, axis);
    runs.stored = advanced(runs.stored, axis, axis == OUTPUT_INNER_AXIS ? (extent + run - 1) / run : extent);
  }
  coordinate first;
  output_stored_position(runs, number, &first);
  const index_t own = component(first, OUTPUT_INNER_AXIS);
  const index_t end = min(own * run + run, slab_extent(output_view, box, slab, OUTPUT_INNER_AXIS));
  const output_type fill = FILL(output);
  for (index_t position = own * run; position < end; ++position) {
    const coordinate at = in_output(advanced(first, OUTPUT_INNER_AXIS, position - own), begin, box, slab);
    output[output_offset(output_view, at)] = is_element(output_view, at) ? fill : 0;
  }
}
