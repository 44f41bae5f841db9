// Convolution and deconvolution for every type and layout: one item for each stored position of the output.

typedef struct {
  index_t stride, dilation, pad;
} axis_window;

typedef struct {
  index_t inverse, group_inputs, group_outputs, zero_point, has_bias;
  axis_window z, y, x;
} convolution;

// Unlike the other kernels' sums, these cannot overflow.
#if INTEGER_SUMS
typedef long total_type;
#else
typedef float total_type;
#endif

// The input position that a tap joins to an output position, or -1.
INLINE long source_of(index_t position, index_t tap, axis_window axis, index_t extent, bool inverse) {
  const long reach = (long)tap * axis.dilation - axis.pad, distance = position - reach;
  if (inverse && distance % axis.stride != 0) return -1;
  const long source = inverse ? distance / axis.stride : (long)position * axis.stride + reach;
  return source >= 0 && source < extent ? source : -1;
}

KERNEL void convolution_reference(const global input_type* restrict input, view input_view,
                                  global output_type* restrict output, view output_view,
                                  const global weights_type* weights, view weights_view,
                                  const global bias_type* bias, view bias_view, convolution shape,
                                  const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;
  global output_type* result = output + output_offset(output_view, at);
  if (!is_element(output_view, at)) {
    *result = 0;
    return;
  }

  const index_t first_input = at.f / shape.group_outputs * shape.group_inputs;
  const bias_type start = shape.has_bias ? bias[bias_offset(bias_view, (coordinate){.f = at.f})] : 0;
  total_type sum = INTEGER_SUMS ? (total_type)start : (total_type)bias_to_float(start);
  coordinate tap = {0}, from = at;
  for (tap.z = 0; tap.z < weights_view.extent.z; ++tap.z) {
    if ((from.z = source_of(at.z, tap.z, shape.z, input_view.extent.z, shape.inverse)) < 0) continue;
    for (tap.y = 0; tap.y < weights_view.extent.y; ++tap.y) {
      if ((from.y = source_of(at.y, tap.y, shape.y, input_view.extent.y, shape.inverse)) < 0) continue;
      for (tap.x = 0; tap.x < weights_view.extent.x; ++tap.x) {
        if ((from.x = source_of(at.x, tap.x, shape.x, input_view.extent.x, shape.inverse)) < 0) continue;
        for (index_t feature = 0; feature < shape.group_inputs; ++feature) {
          from.f = first_input + feature;
          tap.b = shape.inverse ? from.f : at.f;
          tap.f = shape.inverse ? at.f % shape.group_outputs : feature;
          const sum_type weight = (sum_type)weights_to_float(weights[weights_offset(weights_view, tap)]);
          sum += operand_of(input[input_offset(input_view, from)], shape.zero_point) * weight;
        }
      }
    }
  }
  *result = INTEGER_SUMS ? finish_integer(fused, exactly(sum), HALF_TO_EVEN, at)
                         : output_from_float(epilogue(fused, sum, at));
}
