// Stores the sums of a CPU's product. The options are those of convolution/runs.cl, with WHOLE_RUNS.
#pragma once

#include "convolution/runs.cl"

// `room` columns exist from `at` on. Only a run that is cut short is finished one element at a time.
INLINE void finish_columns(global output_type* output, const view* output_view, const epilogue_state* fused,
                           const sum_type sums[RUN_LENGTH], coordinate at, index_t room) {
  if (room >= RUN_LENGTH) {
    finish_and_store_run(output, output_view, fused, sums, at, room);
    return;
  }
#pragma unroll 1
  for (int each = 0; each < room; ++each, ++at.x) {
    output_type result;
    finish_sums(&result, fused, &sums[each], 1, at);
    output[output_offset(*output_view, at)] = result;
  }
}
