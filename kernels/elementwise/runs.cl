// An item fills a stretch of a line of the output. See ops/arrange/stretches.hpp.
//
// RUN_AXIS  the axis of the lines
// WIDTH     if it is more than 1, a stretch is one run of so many elements
// LEFT_SPACING, RIGHT_SPACING, CONDITION_SPACING, OUTPUT_SPACING  one of those below

#include "common/walk.cl"
#include "elementwise/function.cl"
#include "elementwise/runs_arguments.h"

// How the elements of a stretch lie in a tensor.
enum { REPEATED, STRIDED, ADJACENT, ALIGNED };

// Declares `role`, which points at the stretch that starts at `at`, and `role_step`.
#define FIND_STRETCH(role, data, strides, at, spacing)                                                    \
  const index_t role##_step =                                                                             \
      spacing == STRIDED ? role##_locate(strides, advanced(at, RUN_AXIS, 1)) - role##_locate(strides, at) \
                         : spacing != REPEATED;                                                           \
  role = data + role##_locate(strides, at)

#define FIND_INPUT(role, spacing)                                         \
  const global role##_type* role;                                         \
  FIND_STRETCH(role, given.inputs.role, given.inputs.role##_view.strides, \
               broadcast_position(given.inputs.role##_view, at), spacing)

// Declares `role_run`, and loads it.
#define LOAD_RUN(role, spacing)                                                                       \
  role##_type role##_run[WIDTH];                                                                      \
  if (spacing == ALIGNED) role##_load_run(role##_run, role, WIDTH, WIDTH);                            \
  _Pragma("unroll") for (int lane = 0; spacing != ALIGNED && lane < WIDTH; ++lane) role##_run[lane] = \
      role[lane * role##_step]

#if HAS_CONDITION
#define IS_TRUE(element) ((element) != 0)
#else
#define IS_TRUE(element) true
#endif

KERNEL void elementwise_runs(elementwise_runs_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (!walk_to(given.order, item_index(), &at)) return;
  const int count = lanes_in(given.extent, at, RUN_AXIS, WIDTH > 1 ? WIDTH : (int)given.length);
  global output_type* output;
  FIND_STRETCH(output, given.output, given.output_strides, at, OUTPUT_SPACING);
  FIND_INPUT(left, LEFT_SPACING);
  FIND_INPUT(right, RIGHT_SPACING);
#if HAS_CONDITION
  FIND_INPUT(condition, CONDITION_SPACING);
#endif

  if (WIDTH == 1 || count < WIDTH) {
    FOR_ELEMENTS(each, count) {
      output[each * output_step] =
          combined(fused, IS_TRUE(condition[each * condition_step]), left[each * left_step],
                   right[each * right_step], advanced(at, RUN_AXIS, (index_t)each));
    }
    return;
  }
  LOAD_RUN(left, LEFT_SPACING);
  LOAD_RUN(right, RIGHT_SPACING);
#if HAS_CONDITION
  LOAD_RUN(condition, CONDITION_SPACING);
#endif
  output_type results[WIDTH];
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane)
    results[lane] = combined(fused, IS_TRUE(condition_run[lane]), left_run[lane], right_run[lane],
                             advanced(at, RUN_AXIS, lane));
  output_store_run(output, results, WIDTH, WIDTH);
}
