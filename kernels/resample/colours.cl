// From the three filtered channels of a frame to a feature of the output.
//
// Colour conversion is linear, so it is done once for each output pixel, after filtering, rather than for
// each tap. As in OpenCV, a chroma sample serves each of the 2x2 pixels that it covers.
#pragma once

#include "resample/source.h"

// Chooses without an index, which would put the array in memory.
INLINE float one_of_three(index_t which, float first, float second, float third) {
  return which == 0 ? first : which == 1 ? second : third;
}

// `channels` were filtered with weights that add up to `coverage`; `fill` makes up the rest. YUV can name
// colours that RGB lacks, and those are clipped.
INLINE float mixed_colour(const colour_mix* mixes, bool is_yuv, const float* channels, index_t feature,
                          float coverage, float fill) {
  float value = one_of_three(feature, mixes[0].offset, mixes[1].offset, mixes[2].offset) * coverage;
#pragma unroll
  for (int each = 0; each < 3; ++each) {
    value += one_of_three(feature, mixes[0].factors[each], mixes[1].factors[each], mixes[2].factors[each]) *
             channels[each];
  }
  if (coverage == 1.0f) return is_yuv ? clamp(value, 0.0f, 255.0f) : value;
  value += (1.0f - coverage) * fill;
  return is_yuv ? clamp(value, fmin(fill, 0.0f), fmax(fill, 255.0f)) : value;
}
