// Vectors of levels from 0 to 255. The scalar forms in ../bytes.cl have the contracts.
#pragma once

#include "common/vectors.cl"
#include "resample/bytes.cl"

// From 0 to 255. NaN gives 0.
INLINE floats clipped_levels(floats values) {
  const floats raised = values > 0.0f ? values : 0.0f;
  return raised < 255.0f ? raised : 255.0f;
}

INLINE floats nearest_levels(floats values) {
  return (clipped_levels(values) + ROUNDING_BIAS) - ROUNDING_BIAS;
}

INLINE floats byte_results(floats values) {
  return BYTE_RESULTS ? nearest_levels(values + TIE_BREAK) : values;
}

INLINE floats levels_between_passes(floats values) {
  if (!BYTE_PASSES) return values;
  const floats levels = nearest_levels(values + TIE_BREAK);
  if (!OVERSHOOTS) return levels;
  return fabs(fabs(values - levels) - 0.5f) < PASS_DOUBT ? values : levels;
}

// What the fill value adds to a sum whose weights add up to `coverage`.
INLINE floats fill_share(floats coverage, floats fill) {
  return coverage != 1.0f ? (1.0f - coverage) * fill : 0.0f;
}

// From red, green and blue. It is not rounded yet.
INLINE floats luma_of(const ints* channels, const float* factors) {
  floats luma = BYTE_RESULTS ? TIE_BREAK : 0.0f;
#pragma unroll
  for (int channel = 0; channel < 3; ++channel)
    luma += VECTOR(convert_float)(channels[channel]) * factors[channel];
  return luma;
}
