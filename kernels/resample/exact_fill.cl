// The output element where there is nothing to resample. Nearest keeps integers exact, so its fill value must
// be exact too.
//
// EXACT_FILL  the fill value, or what the epilogue makes of it, is an integer that a float may not hold
#pragma once

#include "common/epilogue.cl"
#include "common/fill.cl"
#include "resample/exact_fill.h"

INLINE output_type filled_element(const epilogue_state* fused, float4 fill, resample_exact_fill exact,
                                  coordinate at) {
  if (!EXACT_FILL) return output_from_float(epilogue(fused, of_feature(fill, at.f), at));
  // An index that is known only at run time would put all the kernel's arguments in memory.
  long value = joined_integer(exact.features[0]);
#pragma unroll
  for (int feature = 1; feature < 4; ++feature) {
    const long own = joined_integer(exact.features[feature]);
    value = at.f >= feature ? own : value;
  }
  return finish_integer(fused, exactly(value), HALF_TO_EVEN, at);
}
