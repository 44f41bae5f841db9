// Crop, pad and concat for every layout: fills a box of the output, one item for each stored position in it.

// The box has `counts` positions from `begin` on. Its position `at` takes the input's element at
// origin + at * step, or the fill value where there is none.
KERNEL void place_reference(const global input_type* restrict input, view input_view,
                            global output_type* restrict output, view output_view, coordinate begin,
                            coordinate counts, coordinate origin, coordinate step,
                            FILL_PARAMETERS EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  view box = output_view;
  box.stored = counts;
  coordinate at, from = origin;
  if (!output_stored_position(box, item_index(), &at)) return;

  bool inside = true;
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    from = advanced(from, axis, component(at, axis) * component(step, axis));
    inside = inside && component(from, axis) >= 0;
    at = advanced(at, axis, component(begin, axis));
  }
  if (output_has_plane && output_plane_position(output_view.strides, at) >= output_view.plane_end) return;

  output_type result = 0;
  if (is_element(output_view, at)) {
    inside = inside && is_element(input_view, from);
    result = transfer(&fused, inside ? input[input_offset(input_view, from)] : FILL(input), 0, at);
  }
  output[output_offset(output_view, at)] = result;
}
