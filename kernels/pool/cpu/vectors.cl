// What the CPU kernels for sliding windows share.
//
// LANES  the elements in a vector: neighbours along the innermost axis
#pragma once

#include "common/vectors.cl"
#include "pool/finish.cl"

typedef VECTOR(PARTIAL) partials;

// Finishes one lane of the vector that starts at `first`. Only the first `elements` lanes exist. The others
// become zeros, and the epilogue does not read its operands there.
INLINE output_type finished_lane(const epilogue_state* fused, const partials* whole, long lane, divisor by,
                                 int elements, coordinate first) {
  const coordinate at =
      advanced(first, INPUT_INNER_AXIS, elements < LANES ? min((int)lane, elements - 1) : (index_t)lane);
  const output_type result = finished(fused, ((const partial*)whole)[lane], by, at);
  return lane < elements ? result : 0;
}
