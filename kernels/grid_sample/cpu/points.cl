// Sampling at a grid on a CPU, with a point in each lane of a vector. An item finds the taps for a part of a
// row of points, and uses them for one feature after another.
//
// ITEM_POINTS  the most points that an item takes

#include "common/walk.cl"
#include "grid_sample/cpu/points_arguments.h"
#include "grid_sample/sample.cl"

KERNEL void grid_sample_points(grid_sample_points_arguments arguments, const epilogue_state* fused,
                               index_t task) {
  const grid_sample_tensors given = arguments.tensors;
  coordinate first;
  walk_to(arguments.order, task, &first);
  const int points = min(given.output_view.extent.x - first.x, (index_t)ITEM_POINTS);

  // Clang leaves a loop scalar if it has a stride that is not known. So the grid is read in a loop of its
  // own, and so is the output written.
  float places[POINT_AXES][ITEM_POINTS];
  ONE_TURN_AT_A_TIME
  for (int point = 0; point < points; ++point) {
    const grid_point place = point_for(&given, advanced(first, AXIS_X, point));
#pragma unroll
    for (int each = 0; each < POINT_AXES; ++each) places[each][point] = place.along[each];
  }

  index_t all_offsets[POINT_TAPS][ITEM_POINTS];
  float all_weights[POINT_TAPS][ITEM_POINTS];
  FOR_ELEMENTS(point, points) {
    index_t offsets[POINT_TAPS];
    float weights[POINT_TAPS];
    grid_point place;
#pragma unroll
    for (int each = 0; each < POINT_AXES; ++each) place.along[each] = places[each][point];
    find_taps(&given, &place, first, offsets, weights);
#pragma unroll
    for (int tap = 0; tap < POINT_TAPS; ++tap) {
      all_offsets[tap][point] = offsets[tap];
      all_weights[tap][point] = weights[tap];
    }
  }

  const global input_type* from = given.input;
  for (; first.f < given.output_view.extent.f; ++first.f, from += given.input_view.strides.stride.f) {
    // A gather waits for its lines one by one. The last taps are those that the row above has not read.
    for (int point = 0; point < points; point += 4) fetch_ahead(from + all_offsets[POINT_TAPS - 1][point], 0);
    output_type results[ITEM_POINTS];
    FOR_ELEMENTS(point, points) {
      index_t offsets[POINT_TAPS];
      float weights[POINT_TAPS];
#pragma unroll
      for (int tap = 0; tap < POINT_TAPS; ++tap) {
        offsets[tap] = all_offsets[tap][point];
        weights[tap] = all_weights[tap][point];
      }
      sample_run(&results[point], from, offsets, weights, fused, advanced(first, AXIS_X, point), 1, 1);
    }
    for (int point = 0; point < points; ++point)
      given.output[output_offset(given.output_view, advanced(first, AXIS_X, point))] = results[point];
  }
}
