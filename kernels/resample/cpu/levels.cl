// The vector forms of ../bytes.cl and ../colours.cl, which have the contracts.
#pragma once

#include "common/vectors.cl"
#include "resample/bytes.cl"
#include "resample/source.h"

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

// Each of the three colours of a pixel is its luma times a factor, plus a tint that follows from its chroma.
INLINE float neutral_tint(const colour_factors* factors) { return -factors->black * factors->own[0]; }

INLINE void find_tints(floats* tints, ints first, ints second, const colour_factors* factors) {
  const floats one = VECTOR(convert_float)(first - 128), other = VECTOR(convert_float)(second - 128);
  const float neutral = neutral_tint(factors);
  tints[0] = one * factors->own[1] + neutral;
  tints[1] = one * factors->green[0] + (other * factors->green[1] + neutral);
  tints[2] = other * factors->own[2] + neutral;
}

// Neither this nor the next function clips or rounds its colours.
INLINE floats tinted(ints luma, floats tint, const colour_factors* factors) {
  const int black = (int)factors->black;
  return VECTOR(convert_float)(luma > black ? luma : black) * factors->own[0] + tint;
}

INLINE floats luma_of(const ints* channels, const colour_factors* factors) {
  floats luma = BYTE_RESULTS ? TIE_BREAK : 0.0f;
#pragma unroll
  for (int channel = 0; channel < 3; ++channel)
    luma += VECTOR(convert_float)(channels[channel]) * factors->own[channel];
  return luma;
}
