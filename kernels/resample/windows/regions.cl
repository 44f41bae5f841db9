// The sampler for a list of regions. It works each centre out as an exact fraction. See sampler.cl.
//
// BOXES           the regions have float corners. Their windows reach past them into the frame, as a warp's
// do TRANSPOSES      see source.h COORDINATES     the host's `coordinates` NEIGHBOUR       the host's
// `nearest_rule` FILTER, WIDENS  see weights.cl LIKE            see framework_picks.cl PASS_ORDER      see
// bytes.cl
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

// Edges count so many parts of a pixel, as the host's `box_parts` does.
#define PARTS (BOXES ? 1 << 16 : 1)
// The host's `resample_extent_limit`.
#define RESIZED_LIMIT (1 << 25)

// One axis of a region. The source is `length` positions of the `input`, from `source_begin` on, and taps
// stay within that. The region's `extent` is resized to `resized` positions, and put at `placed_begin` of the
// output. A rectangle is all of its source. A box starts `start` parts after the source's position `corner`.
typedef struct {
  int input, source_begin, length, corner, start;
  long extent, placed_begin, resized;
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

// In parts of the stored frame's pixels.
typedef struct {
  long x, y, width, height;
  index_t frame;
  int is_usable;
} listed_region;

// Has no branches, so that the loads go out together.
INLINE listed_region region_in(region_list list, index_t item) {
  if (BOXES) {
    const index_t number = take_digit(&item, list.count);
    const global int* words =
        list.words + (list.offset + item * list.frame_stride + number * list.row_stride);
    const float4 edges = as_float4((int4)(words[0], words[1], words[2], words[3]));
    const int is_near = all(fabs(edges) <= REGION_LIMIT);
    const long4 parts = convert_long4_rte((is_near ? edges : 0.0f) * PARTS);
    return (listed_region){parts.x,           parts.y, parts.z - parts.x,
                           parts.w - parts.y, item,    all(parts.hi > parts.lo)};
  }
  const global int* words = list.words + list.offset + item * list.row_stride;
  const region_row row = {words[0], words[1], words[2], words[3], list.columns > 4 ? words[4] : 0};
  return (listed_region){row.x,
                         row.y,
                         row.width,
                         row.height,
                         row.frame,
                         (max(abs(row.x), abs(row.y)) <= REGION_LIMIT) & (min(row.width, row.height) > 0) &
                             (max(row.width, row.height) <= REGION_LIMIT) & (row.frame >= 0) &
                             (row.frame < list.frames)};
}

// Turns it as the host's `orientation` does. A box's source has no end that a tap could reach; or, where taps
// outside are dropped, it ends with the frame or the box, whichever is further out.
INLINE region_axis axis_of(index_t input, long begin, long extent, bool is_reversed) {
  if (is_reversed) begin = (long)input * PARTS - begin - extent;
  if (!BOXES) return (region_axis){(int)input, (int)begin, (int)extent, .extent = extent};
  const int first = (int)(begin >> 16), end = (int)((begin + extent + PARTS - 1) >> 16);
  const int source_begin = EXCLUDE_OUTSIDE ? min(first, 0) : -16 * REGION_LIMIT,
            source_end = EXCLUDE_OUTSIDE ? max(end, (int)input) : 16 * REGION_LIMIT;
  return (region_axis){
      (int)input, source_begin, source_end - source_begin, first - source_begin, (int)(begin & (PARTS - 1)),
      extent};
}

// Places the region as the host's `place` does. One that makes no sense is resized to nothing.
INLINE sampler region_sampler(window_regions regions, index_t item) {
  const region_list list = regions.list;
  listed_region region = region_in(list, item);
  if (!region.is_usable) region = (listed_region){.width = PARTS, .height = PARTS};
  const region_axis across = axis_of(list.frame_width, region.x, region.width, list.reverses_x),
                    down = axis_of(list.frame_height, region.y, region.height, list.reverses_y);
  region_axis x = TRANSPOSES ? down : across, y = TRANSPOSES ? across : down;
  y.resized = list.output_height, x.resized = list.output_width;
  if (list.fit != STRETCH) {
    if ((x.extent * list.output_height > list.output_width * y.extent) == (list.fit == LETTERBOX)) {
      y.resized = free_side(y.extent * list.output_width, x.extent, list.fit == LETTERBOX);
    } else {
      x.resized = free_side(x.extent * list.output_height, y.extent, list.fit == LETTERBOX);
    }
  }
  if (!region.is_usable || (BOXES && max(y.resized, x.resized) > RESIZED_LIMIT)) y.resized = x.resized = 0;
  y.placed_begin = (list.output_height - y.resized) / 2, x.placed_begin = (list.output_width - x.resized) / 2;
  return (sampler){
      y, x, region.frame, regions.if_any_grows, regions.if_none_grows, regions.cubic_coefficient};
}

// As the host's function of this name. A rectangle is an image of its own, but for a box Pillow goes by the
// size of the whole frame.
INLINE bool filters_y_first(const sampler* taps) {
  const long rows = BOXES ? taps->y.input : taps->y.extent, columns = BOXES ? taps->x.input : taps->x.extent;
  const long lost_rows = rows - taps->y.resized, lost_columns = columns - taps->x.resized;
  return lost_rows > 0 &&
         (PASS_ORDER == AS_PILLOW_12 ? rows > 100 * columns
                                     : PASS_ORDER == AS_PILLOW_13 && lost_rows > 2 * lost_columns);
}

INLINE long floor_divide(long number, long divisor) {
  return (number >= 0 ? number : number - divisor + 1) / divisor;
}

// These functions return a position of the source as a fraction: its numerator, and its denominator.
// It counts from the `corner`.

INLINE long2 source_position(region_axis along, long position) {
  const long length = along.length, resized = along.resized;
  if (BOXES)
    return (long2)((2 * position + 1) * along.extent + (2L * along.start - PARTS) * resized,
                   2L * PARTS * resized);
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

// No framework resizes a box to the nearest pixel but by rounding its position. At a tie, OpenCV's warps take
// the even pixel of the frame, and Pillow's rounding errors decide. Other ties go to the higher pixel.
INLINE long nearest_in_box(region_axis along, long position, long2 exact) {
  const long higher = floor_divide(2 * exact.x + exact.y, 2 * exact.y),
             corner = along.source_begin + along.corner;
  if (2 * exact.y * higher != 2 * exact.x + exact.y) return higher;
  if (LIKE == OPENCV) return higher - ((corner + higher) & 1);
  if (LIKE != PILLOW || corner < 0) return higher;
  return pillow_pick(corner * PARTS + along.start, divided(along.extent, along.resized * PARTS), position) -
         corner;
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

  const bool grows = taps->x.resized * PARTS > taps->x.extent || taps->y.resized * PARTS > taps->y.extent;
  const bool enlarging_area = FILTER == OPENCV_AREA && grows && !BOXES;
  long2 center = enlarging_area ? enlarging_area_position(along, position) : source_position(along, position);
  if (FILTER == NEAREST && LIKE == EXACT)
    center = nearest_position(center, along.extent > along.resized * PARTS);
  if (FILTER == NEAREST && LIKE != EXACT && BOXES)
    center = (long2)(nearest_in_box(along, position, center), 1);
  if (FILTER == NEAREST && LIKE != EXACT && !BOXES) {
    const long halves = 2 * position + (COORDINATES == ASYMMETRIC ? 0 : 1);
    const bool is_small = taps->x.resized + taps->y.resized <= 128;  // See the host's `image_facts`.
    center = (long2)(framework_pick(along.length, along.resized, halves, is_small), 1);
  }
  const int whole = (int)floor_divide(center.x, center.y);
  const float lean = (float)(2 * (center.x - whole * center.y) - center.y) / (float)(2 * center.y);
  const float ratio = (float)along.extent / (float)(along.resized * PARTS);
  const float least = grows ? taps->if_any_grows.least : taps->if_none_grows.least;
  const float most = grows ? taps->if_any_grows.most : taps->if_none_grows.most;
  const placed_filter filter = {.input = along.input,
                                .source_begin = along.source_begin,
                                .length = along.length,
                                .whole = along.corner + whole,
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

#if BOXES
typedef long fraction_part;
typedef ulong wrapping_part;
#else
typedef int fraction_part;
typedef uint wrapping_part;
#endif

// What `window_at` gives for a triangle that is not widened, in a third of the time. `resized` must not pass
// 2^28. Floats find the pixel to within one, and then a rectangle's remainder needs only its low 32 bits.
INLINE short_window short_window_at(region_axis along, int output_position) {
  const int wanted = output_position - (int)along.placed_begin;
  const bool is_placed = (uint)wanted < (uint)along.resized;
  const int position = is_placed ? wanted : 0;
  along.resized = max((int)along.resized, 1);
  const fraction_part start = (fraction_part)source_position(along, 0).x,
                      unit = (fraction_part)source_position(along, 0).y,
                      step = (fraction_part)source_position(along, 1).x - start;
  const int rough =
      (int)floor(((float)position * (float)step + (float)start) * quick_reciprocal((float)unit));
  const fraction_part rough_rest =
      (fraction_part)((wrapping_part)position * step + start - (wrapping_part)rough * unit);
  const int correction = (rough_rest >= unit) - (rough_rest < 0), whole = along.corner + rough + correction;
  const fraction_part rest = rough_rest - correction * unit;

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
