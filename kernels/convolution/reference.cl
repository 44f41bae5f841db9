// Convolution and deconvolution for every type and layout: one item for each stored position of the output.

#include "common/epilogue.cl"
#include "convolution/operands.cl"
#include "convolution/reference_arguments.h"

// Unlike the other kernels' sums, these cannot overflow.
#if INTEGER_SUMS
typedef long total_type;
#else
typedef float total_type;
#endif

// The input position that a tap joins to an output position, or -1 if there is none.
INLINE long source_of(index_t position, index_t tap, convolution_axis axis, index_t extent, bool inverse) {
  const long reach = (long)tap * axis.dilation - axis.pad_begin, distance = position - reach;
  if (inverse && distance % axis.stride != 0) return -1;
  const long source = inverse ? distance / axis.stride : (long)position * axis.stride + reach;
  return source >= 0 && source < extent ? source : -1;
}

KERNEL void convolution_reference(convolution_reference_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;
  global output_type* result = given.output + output_offset(given.output_view, at);
  if (!is_element(given.output_view, at)) {
    *result = 0;
    return;
  }

  const index_t first_input = at.f / given.group_outputs * given.group_inputs;
  const bias_type start =
      given.has_bias ? given.bias[bias_offset(given.bias_view, (coordinate){.f = at.f})] : 0;
  total_type sum = INTEGER_SUMS ? (total_type)start : (total_type)bias_to_float(start);
  coordinate tap = {0}, from = at;
  for (tap.z = 0; tap.z < given.weights_view.extent.z; ++tap.z) {
    from.z = source_of(at.z, tap.z, given.z, given.input_view.extent.z, given.inverse);
    if (from.z < 0) continue;
    for (tap.y = 0; tap.y < given.weights_view.extent.y; ++tap.y) {
      from.y = source_of(at.y, tap.y, given.y, given.input_view.extent.y, given.inverse);
      if (from.y < 0) continue;
      for (tap.x = 0; tap.x < given.weights_view.extent.x; ++tap.x) {
        from.x = source_of(at.x, tap.x, given.x, given.input_view.extent.x, given.inverse);
        if (from.x < 0) continue;
        for (index_t feature = 0; feature < given.group_inputs; ++feature) {
          from.f = first_input + feature;
          tap.b = given.inverse ? from.f : at.f;
          tap.f = given.inverse ? at.f % given.group_outputs : feature;
          const sum_type weight =
              (sum_type)weights_to_float(given.weights[weights_offset(given.weights_view, tap)]);
          sum += operand_of(given.input[input_offset(given.input_view, from)], given.zero_point) * weight;
        }
      }
    }
  }
  *result = INTEGER_SUMS ? finish_integer(fused, exactly(sum), HALF_TO_EVEN, at)
                         : output_from_float(epilogue(fused, sum, at));
}
