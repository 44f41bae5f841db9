// From the taps of a point to the output's elements.
#pragma once

#include "common/transfer.cl"
#include "grid_sample/taps.cl"

// Makes `count` features from `at` on, which are adjacent in `input` and aligned as `alignment` says. Both
// numbers are constants.
INLINE void sample_run(output_type* results, const global input_type* input,
                       const index_t offsets[POINT_TAPS], const float weights[POINT_TAPS],
                       const epilogue_state* fused, coordinate at, int count, int alignment) {
#if TAPS == 1
  input_type elements[LONGEST_RUN] = {0};
  if (weights[0] != 0) input_load_run(elements, input + offsets[0], count, alignment);
  transfer_run(fused, results, elements, count, 0, at, AXIS_F);
#else
  float sums[LONGEST_RUN] = {0};
#pragma unroll
  for (int tap = 0; tap < POINT_TAPS; ++tap) {
    float samples[LONGEST_RUN];
    input_load_floats(samples, input + offsets[tap], count, alignment);
#pragma unroll
    for (int lane = 0; lane < count; ++lane)
      sums[lane] += weights[tap] * (weights[tap] != 0 ? samples[lane] : 0);
  }
  epilogue_run(fused, sums, count, at, AXIS_F);
#pragma unroll
  for (int lane = 0; lane < count; ++lane) results[lane] = output_from_float(sums[lane]);
#endif
}
