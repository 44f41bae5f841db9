// Crop, pad and concat for every layout: fills a box of the output, one item for each stored position in it.
//
// EDGE  the rule of edges.cl for positions outside the input

#include "arrange/edges.cl"
#include "arrange/place_box_arguments.h"
#include "common/fill.cl"
#include "common/transfer.cl"

KERNEL void place_box(place_box_arguments given, const epilogue_state* fused) {
  view box = given.output_view;
  box.stored = given.counts;
  coordinate at, from = {0};
  if (!output_stored_position(box, item_index(), &at)) return;

  bool inside = true;
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    const index_t position =
        component(given.origin, axis) + component(at, axis) * component(given.step, axis);
    from = advanced(from, axis, folded(position, component(given.input_view.extent, axis), EDGE));
    inside = inside && component(from, axis) >= 0;
    at = advanced(at, axis, component(given.begin, axis));
  }
  if (output_has_plane && output_plane_position(given.output_view.strides, at) >= given.output_view.plane_end)
    return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    inside = inside && is_element(given.input_view, from);
    result = transfer(fused,
                      inside ? given.input[input_offset(given.input_view, from)] : FILL_AS(input, given.fill),
                      0, at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
