// The sampler for a list of regions. It works each centre out as an exact fraction. See sampler.cl.
//
// COORDINATES     the host's `coordinates`
// NEIGHBOUR       the host's `nearest_rule`
// FILTER, WIDENS  see weights.cl
// LIKE            see framework_picks.cl
// PASS_ORDER      see bytes.cl
#pragma once

#include "resample/bytes.cl"
#include "resample/windows/framework_picks.cl"
#include "resample/windows/regions.h"
#include "resample/windows/weights.cl"

enum {
  HALF_PIXEL,
  HALF_PIXEL_SYMMETRIC,
  PYTORCH_HALF_PIXEL,
  ASYMMETRIC,
  TF_HALF_PIXEL_FOR_NN,
  ALIGN_CORNERS
};
enum { ROUND_PREFER_FLOOR, ROUND_PREFER_CEIL, FLOOR, CEIL, SIMPLE };
enum { STRETCH, LETTERBOX, CENTER_CROP };

// A region with a larger corner or side counts as empty.
#define REGION_LIMIT (1 << 16)

// One axis of a region: `length` positions of the `input`, from `source_begin` on, are resized to `resized`
// positions, and put at `placed_begin` of the output.
typedef struct {
  int input, source_begin, length;
  long placed_begin, resized;
} region_axis;

struct sampler {
  region_axis y, x;
  index_t frame;
  filter_widths if_any_grows, if_none_grows;
  float cubic_coefficient;
};

// The side that follows from the proportions. A half goes to the even side for a letterbox, and else up.
INLINE long free_side(long product, long divisor, bool is_letterbox) {
  const long side = (2 * product + divisor) / (2 * divisor);
  const bool is_tie = side * 2 * divisor == 2 * product + divisor;
  return max(is_letterbox && is_tie ? side & -2L : side, 1L);
}

// Places the region as the host's `place` does. One that makes no sense is resized to nothing.
INLINE sampler region_sampler(window_regions regions, index_t item) {
  const region_list list = regions.list;
  const global int* words = list.words + list.offset + item * list.row_stride;
  const region_row row = {words[0], words[1], words[2], words[3], list.columns > 4 ? words[4] : 0};
  // Without branches, so that the loads go out together.
  const int usable = (max(abs(row.x), abs(row.y)) <= REGION_LIMIT) & (min(row.width, row.height) > 0) &
                     (max(row.width, row.height) <= REGION_LIMIT) & (row.frame >= 0) &
                     (row.frame < list.frames);
  const long width = usable ? row.width : 1, height = usable ? row.height : 1;
  long new_height = usable ? list.output_height : 0, new_width = usable ? list.output_width : 0;
  if (usable && list.fit != STRETCH) {
    if ((width * list.output_height > list.output_width * height) == (list.fit == LETTERBOX)) {
      new_height = free_side(height * list.output_width, width, list.fit == LETTERBOX);
    } else {
      new_width = free_side(width * list.output_height, height, list.fit == LETTERBOX);
    }
  }
  return (sampler){.y = {.input = (int)list.frame_height,
                         .source_begin = usable ? row.y : 0,
                         .length = (int)height,
                         .placed_begin = (list.output_height - new_height) / 2,
                         .resized = new_height},
                   .x = {.input = (int)list.frame_width,
                         .source_begin = usable ? row.x : 0,
                         .length = (int)width,
                         .placed_begin = (list.output_width - new_width) / 2,
                         .resized = new_width},
                   .frame = usable ? row.frame : 0,
                   .if_any_grows = regions.if_any_grows,
                   .if_none_grows = regions.if_none_grows,
                   .cubic_coefficient = regions.cubic_coefficient};
}

// As the host's function of this name.
INLINE bool filters_y_first(const sampler* taps) {
  const long lost_rows = taps->y.length - taps->y.resized, lost_columns = taps->x.length - taps->x.resized;
  return lost_rows > 0 &&
         (PASS_ORDER == AS_PILLOW_12 ? taps->y.length > 100 * taps->x.length
                                     : PASS_ORDER == AS_PILLOW_13 && lost_rows > 2 * lost_columns);
}

INLINE long floor_divide(long number, long divisor) {
  return (number >= 0 ? number : number - divisor + 1) / divisor;
}

// These functions return a position of the source as a fraction: its numerator, and its denominator.

INLINE long2 source_position(region_axis along, long position) {
  const long length = along.length, resized = along.resized;
  if (length == resized) return (long2)(position, 1);
  if (COORDINATES == ALIGN_CORNERS) return (long2)(position * (length - 1), max(resized - 1, 1L));
  if (COORDINATES == ASYMMETRIC || (COORDINATES == PYTORCH_HALF_PIXEL && resized == 1))
    return (long2)(position * length, resized);
  return (long2)((2 * position + 1) * length - (COORDINATES == TF_HALF_PIXEL_FOR_NN ? 0 : resized),
                 2 * resized);
}

INLINE long2 nearest_position(long2 exact, bool shrinks) {
  const bool upward = NEIGHBOUR == CEIL || (NEIGHBOUR == SIMPLE && shrinks);
  const long nudge = NEIGHBOUR == ROUND_PREFER_CEIL    ? exact.y
                     : NEIGHBOUR == ROUND_PREFER_FLOOR ? exact.y - 1
                     : upward                          ? 2 * exact.y - 1
                                                       : 0;
  return (long2)(floor_divide(2 * exact.x + nudge, 2 * exact.y), 1);
}

// Where an axis grows, OpenCV's area mode blends two pixels by how far the output pixel reaches into the
// second.
INLINE long2 enlarging_area_position(region_axis along, long position) {
  const long left = framework_pick(along.length, along.resized, 2 * position, false);
  const long share = max((position + 1) * along.length - (left + 1) * along.resized, 0L) % along.length;
  return (long2)(min(left * along.length + share, (along.length - 1L) * along.length), along.length);
}

INLINE window window_at(const sampler* taps, int axis, index_t output_position, int fixed_taps) {
  const window unit = unit_window(max(fixed_taps, 1));
  if (axis == AXIS_Z) return unit;
  const region_axis along = axis == AXIS_X ? taps->x : taps->y;
  const long position = output_position - along.placed_begin;
  if (position < 0 || position >= along.resized) return uncovered(unit);

  const bool grows = taps->x.resized > taps->x.length || taps->y.resized > taps->y.length;
  const bool enlarging_area = FILTER == OPENCV_AREA && grows;
  long2 center = enlarging_area ? enlarging_area_position(along, position) : source_position(along, position);
  if (FILTER == NEAREST && LIKE == EXACT) center = nearest_position(center, along.length > along.resized);
  if (FILTER == NEAREST && LIKE != EXACT) {
    const long halves = 2 * position + (COORDINATES == ASYMMETRIC ? 0 : 1);
    const bool is_small = taps->x.resized + taps->y.resized <= 128;  // See the host's `image_facts`.
    center = (long2)(framework_pick(along.length, along.resized, halves, is_small), 1);
  }
  const int whole = (int)floor_divide(center.x, center.y);
  const float lean = (float)(2 * (center.x - whole * center.y) - center.y) / (float)(2 * center.y);
  const float ratio = (float)along.length / (float)along.resized;
  const float least = grows ? taps->if_any_grows.least : taps->if_none_grows.least;
  const float most = grows ? taps->if_any_grows.most : taps->if_none_grows.most;
  const placed_filter filter = {.input = along.input,
                                .source_begin = along.source_begin,
                                .length = along.length,
                                .whole = whole,
                                .lean = lean,
                                .width = WIDENS ? clamp(ratio, least, most) : 1.0f,
                                .cubic_coefficient = taps->cubic_coefficient,
                                .is_box = FILTER == BOX || (FILTER == OPENCV_AREA && !grows)};
  return window_around(filter, fixed_taps, fixed_taps);
}

typedef struct {
  int first;
  float coverage, weights[2];
} short_window;

// What `window_at` gives for a triangle that is not widened, in a third of the time. `resized` must not pass
// 2^28. Floats find the pixel to within one, and then the remainder needs only its low 32 bits.
INLINE short_window short_window_at(region_axis along, int output_position) {
  const int wanted = output_position - (int)along.placed_begin;
  const bool is_placed = (uint)wanted < (uint)along.resized;
  const int position = is_placed ? wanted : 0;
  along.resized = max((int)along.resized, 1);
  const int2 start = convert_int2(source_position(along, 0));
  const int step = (int)source_position(along, 1).x - start.x, unit = start.y;
  const int rough =
      (int)floor(((float)position * (float)step + (float)start.x) * quick_reciprocal((float)unit));
  const int rough_rest = (int)((uint)position * step + start.x - (uint)rough * unit);
  const int correction = (rough_rest >= unit) - (rough_rest < 0);
  const int whole = rough + correction, rest = rough_rest - correction * unit;

  const float free_lean = (float)(2 * rest - unit) / (float)(2 * unit);
  const float lean = whole < 0 || along.length == 1 ? -0.5f : whole > along.length - 2 ? 0.5f : free_lean;
  const int low = along.source_begin + max(min(whole, along.length - 2), 0);
  const float lower = is_placed && (uint)low < (uint)along.input ? 0.5f - lean : 0.0f,
              upper = is_placed && (uint)(low + 1) < (uint)along.input ? 0.5f + lean : 0.0f;
  const int first = max(min(low, along.input - 2), 0);
  return (short_window){first,
                        lower == 0.5f - lean && upper == 0.5f + lean ? 1.0f : lower + upper,
                        {low == first  ? lower
                         : low < first ? upper
                                       : 0.0f,
                         low == first  ? upper
                         : low > first ? lower
                                       : 0.0f}};
}
