// Reshape for every layout: the two tensors agree on each element's number in logical order.

KERNEL void reshape_reference(const global input_type* restrict input, view input_view,
                              global output_type* restrict output, view output_view EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(output_view, at)) {
    index_t number = 0;
#pragma unroll
    for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
      number = number * component(output_view.extent, axis) + component(at, axis);
    }
    coordinate from = {0};
#pragma unroll
    for (int axis = AXIS_X; axis >= AXIS_B; --axis) {
      from = advanced(from, axis, number % component(input_view.extent, axis));
      number /= component(input_view.extent, axis);
    }
    result = transfer(&fused, input[input_offset(input_view, from)], 0, at);
  }
  output[output_offset(output_view, at)] = result;
}
