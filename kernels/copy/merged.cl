// What the tuned copies share. See ops/copy/merged.hpp: positions are the output's, with some axes merged.
//
// OUTPUT_AXES  for each axis of the input, the axis of the output that runs along it, three bits each
// TAILS        0 if the output has no block tails
#pragma once

#include "common/transfer.cl"
#include "copy/merged.h"

INLINE index_t source_of(merged_copy copy, coordinate at) {
  const coordinate from = {component(at, OUTPUT_AXES & 7),       component(at, OUTPUT_AXES >> 3 & 7),
                           component(at, OUTPUT_AXES >> 6 & 7),  component(at, OUTPUT_AXES >> 9 & 7),
                           component(at, OUTPUT_AXES >> 12 & 7), component(at, OUTPUT_AXES >> 15 & 7)};
  return input_locate(copy.from, from);
}

INLINE index_t target_of(merged_copy copy, coordinate at) { return output_locate(copy.to, at); }

// transfer_run, for a run of which only the first `elements` exist. The rest become zeros.
INLINE void transfer_part(const epilogue_state* fused, output_type* to, const input_type* from, int count,
                          int elements, int shift, coordinate first, int axis) {
  if (elements >= count) {
    transfer_run(fused, to, from, count, shift, first, axis);
    return;
  }
#pragma unroll
  for (int lane = 0; lane < count; ++lane) to[lane] = 0;
#pragma unroll
  for (int lane = 0; lane < count; ++lane) {
    if (lane % 4 == 0 && lane >= elements) return;
    if (lane < elements) to[lane] = transfer(fused, from[lane], shift, advanced(first, axis, lane));
  }
}
