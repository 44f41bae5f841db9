// Inputs that are broadcast to the output, in any types and layouts: one item for each stored position.

#include "elementwise/function.cl"
#include "elementwise/reference_arguments.h"

#define ELEMENT_OF(role) \
  given.inputs.role[role##_offset(given.inputs.role##_view, broadcast_position(given.inputs.role##_view, at))]

KERNEL void elementwise_reference(elementwise_reference_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
#if HAS_CONDITION
    result = combined(fused, ELEMENT_OF(condition) != 0, ELEMENT_OF(left), ELEMENT_OF(right), at);
#else
    result = combined(fused, true, ELEMENT_OF(left), ELEMENT_OF(right), at);
#endif
  }
  given.output[output_offset(given.output_view, at)] = result;
}
