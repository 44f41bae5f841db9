// A preset's 8-bit path: where its framework rounds and clips to bytes, kernels do too.
//
// MIXES_COLOURS  each tap is a colour that is worked out from three channels. See colours.cl
// BYTE_RESULTS   results are bytes before the epilogue, and so are mixed colours
// BYTE_PASSES    so are the results of the first pass
// OVERSHOOTS     besides, the filter has negative weights
// PASS_ORDER     the host's `pass_order`. It is X_FIRST unless BYTE_PASSES, and a rule only for regions
// HAS_TABLES     see windows/sampler.h
#pragma once

#include "common/types.cl"
#include "vendor/nvidia.cl"

enum { X_FIRST, Y_FIRST, AS_PILLOW_12, AS_PILLOW_13 };

// The frameworks round halves up. Added to a value below 256, this makes rounding to nearest do the same.
#define TIE_BREAK 0x1p-15f

// From 0 to 255.
INLINE float nearest_level(float value) {
  return PTX ? (float)nearest_byte(value, false)
             : (fmin(fmax(value, 0.0f), 255.0f) + ROUNDING_BIAS) - ROUNDING_BIAS;
}

INLINE float byte_result(float value) { return BYTE_RESULTS ? nearest_level(value + TIE_BREAK) : value; }

// How far a float sum may be from the framework's integer one. Only tables hold the framework's own weights.
#define PASS_DOUBT (HAS_TABLES ? 0x1p-12f : 0x1p-5f)

// For a first pass that sums floats. Close to a half, the framework may have rounded the other way. If that
// happened under several taps of a filter that overshoots, the result could be off by two levels. So such a
// value stays unrounded, and is off by only half a level.
INLINE float between_passes(float value) {
  if (!BYTE_PASSES) return value;
  const float level = nearest_level(value + TIE_BREAK);
  return OVERSHOOTS && fabs(fabs(value - level) - 0.5f) < PASS_DOUBT ? value : level;
}
