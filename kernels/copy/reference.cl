// Reorder, permute and convert for every layout: one item for each stored position of the output.

// `output_axis` holds, for each axis of the input, the axis of the output that runs along it.
KERNEL void copy_reference(const global input_type* restrict input, view input_view,
                           global output_type* restrict output, view output_view, coordinate output_axis,
                           index_t shift EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(output_view, at)) {
    const coordinate from = {component(at, output_axis.b), component(at, output_axis.f),
                             component(at, output_axis.w), component(at, output_axis.z),
                             component(at, output_axis.y), component(at, output_axis.x)};
    result = transfer(&fused, input[input_offset(input_view, from)], (int)shift, at);
  }
  output[output_offset(output_view, at)] = result;
}
