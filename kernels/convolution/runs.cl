// Reads and writes runs of adjacent features. A run that is whole and aligned takes one instruction.
//
// PIECE_LENGTH  the features in a run of the input
// RUN_LENGTH    the features in a run of the output
// WHOLE_RUNS    no output run is cut short by the end of the features
// ALIGNED_RUNS  the elements of each whole output run are adjacent in memory, and aligned
// WIDE_ACCESS   the compiler may rely on that alignment. Not on a CPU, whose buffers can start anywhere.
// RUN_AXIS      optional: the output's axis that counts as its features
#pragma once

#include "common/epilogue.cl"
#include "common/input.cl"
#include "convolution/sum_type.cl"

#ifndef RUN_AXIS
#define RUN_AXIS AXIS_F
#endif

// Elements past `length` become zeros unread: a block tail may hold NaN, or the buffer may end there.
INLINE void read_run(input_type elements[PIECE_LENGTH], const global input_type* source, int length) {
  if (length >= PIECE_LENGTH) {
    input_load_run(elements, source, PIECE_LENGTH, WIDE_ACCESS ? PIECE_LENGTH : 1);
    return;
  }
#pragma unroll
  for (int i = 0; i < PIECE_LENGTH; ++i) elements[i] = i < length ? source[i] : 0;
}

// Turns the sums of `count` features, from `at` on, into outputs.
INLINE void finish_sums(output_type* results, const epilogue_state* fused, const sum_type* sums, int count,
                        coordinate at) {
  if (INTEGER_SUMS && (HAS_INTEGER_STEPS || !HAS_EPILOGUE)) {
#pragma unroll
    for (int i = 0; i < count; ++i)
      results[i] = finish_integer(fused, exactly(sums[i]), HALF_TO_EVEN, advanced(at, RUN_AXIS, i));
    return;
  }
  float values[LONGEST_RUN];
#pragma unroll
  for (int i = 0; i < count; ++i) values[i] = sums[i];
  epilogue_run(fused, values, count, at, RUN_AXIS);
  const bool by_words = WIDE_ACCESS && output_bytes == 1 && !output_is_boolean && count % 4 == 0;
  uint words[LONGEST_RUN];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (by_words && i % 4 == 0)
      words[i / 4] = nearest_bytes(values + i, output_to_float((output_type)-1) < 0);
    results[i] = by_words ? output_element(words, i) : output_from_float(values[i]);
  }
}

// The same for one run. `room` features exist from `at` on, and that is at least one.
INLINE void finish_run(output_type results[RUN_LENGTH], const epilogue_state* fused,
                       const sum_type sums[RUN_LENGTH], coordinate at, index_t room) {
#if WHOLE_RUNS
  finish_sums(results, fused, sums, RUN_LENGTH, at);
#else
#pragma unroll
  for (int i = 0; i < RUN_LENGTH; ++i)
    finish_sums(&results[i], fused, &sums[i], 1, advanced(at, RUN_AXIS, i < room ? i : 0));
#endif
}

INLINE void store_run(global output_type* output, const view* output_view,
                      const output_type results[RUN_LENGTH], coordinate at, index_t room) {
  if (ALIGNED_RUNS && (WHOLE_RUNS || room >= RUN_LENGTH)) {
    output_store_run(output + output_offset(*output_view, at), results, RUN_LENGTH,
                     WIDE_ACCESS ? RUN_LENGTH : 1);
    return;
  }
#pragma unroll
  for (int i = 0; i < RUN_LENGTH; ++i) {
    if (WHOLE_RUNS || i < room) output[output_offset(*output_view, advanced(at, RUN_AXIS, i))] = results[i];
  }
}

INLINE void finish_and_store_run(global output_type* output, const view* output_view,
                                 const epilogue_state* fused, const sum_type sums[RUN_LENGTH], coordinate at,
                                 index_t room) {
  output_type results[RUN_LENGTH];
  finish_run(results, fused, sums, at, room);
  store_run(output, output_view, results, at, room);
}
