// For kernels that fill each line of the output from one line of the input. Lines run along the axis that is
// innermost in both. An item takes a stretch of one, and moves it in runs where it can.
//
// RUN_LENGTH, STRETCH_LENGTH         the elements in a run, and in a stretch
// INPUT_ALIGNMENT, OUTPUT_ALIGNMENT  every run starts at a multiple of so many elements
#pragma once

#include "common/transfer.cl"
#include "common/walk.cl"

#define LINE_AXIS OUTPUT_INNER_AXIS

INLINE void move_run(global output_type* to, const global input_type* from, const epilogue_state* fused,
                     coordinate at) {
  input_type elements[RUN_LENGTH];
  output_type results[RUN_LENGTH];
  input_load_run(elements, from, RUN_LENGTH, INPUT_ALIGNMENT);
  transfer_run(fused, results, elements, RUN_LENGTH, 0, at, LINE_AXIS);
  output_store_run(to, results, RUN_LENGTH, OUTPUT_ALIGNMENT);
}
