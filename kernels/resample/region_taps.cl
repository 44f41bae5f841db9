// The `sampler` of table_taps.cl, for a list of regions that only the device needs to see. It works out each
// centre as an exact fraction.

// COORDINATES and NEIGHBOUR are among these, as in ops/resample/modes.hpp.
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

typedef struct {
  index_t offset, row_stride, columns, fit, frames, frame_height, frame_width, output_height, output_width;
} sampler_geometry;

#define SAMPLER_PARAMETERS \
  const global int *restrict regions, sampler_geometry geometry, float cubic_coefficient
#define SAMPLER_FOR(item) sampler_for(regions, geometry, cubic_coefficient, item)

typedef struct {
  int input, source_begin, length;
  long placed_begin, resized;
} axis_mapping;

struct sampler {
  axis_mapping y, x;
  index_t frame;
  float cubic_coefficient;
};

INLINE sampler sampler_for(const global int* regions, sampler_geometry list, float cubic_coefficient,
                           index_t item) {
  const global int* row = regions + list.offset + item * list.row_stride;
  const int frame = list.columns > 4 ? row[4] : 0;
  const bool usable = max(abs(row[0]), abs(row[1])) <= REGION_LIMIT && min(row[2], row[3]) > 0 &&
                      max(row[2], row[3]) <= REGION_LIMIT && frame >= 0 && frame < list.frames;
  const long width = usable ? row[2] : 1, height = usable ? row[3] : 1;
  long new_height = usable ? list.output_height : 0, new_width = usable ? list.output_width : 0;
  if (usable && list.fit != STRETCH) {
    if ((width * list.output_height > list.output_width * height) == (list.fit == LETTERBOX)) {
      new_height = max(1L, (2 * height * list.output_width + width) / (2 * width));
    } else {
      new_width = max(1L, (2 * width * list.output_height + height) / (2 * height));
    }
  }
  return (sampler){{(int)list.frame_height, usable ? row[1] : 0, (int)height,
                    (list.output_height - new_height) / 2, new_height},
                   {(int)list.frame_width, usable ? row[0] : 0, (int)width,
                    (list.output_width - new_width) / 2, new_width},
                   usable ? frame : 0,
                   cubic_coefficient};
}

INLINE long floor_divide(long number, long divisor) {
  return (number >= 0 ? number : number - divisor + 1) / divisor;
}

// The source position as the fraction x / y.
INLINE long2 source_position(axis_mapping along, long position) {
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
INLINE long2 enlarging_area_position(axis_mapping along, long position) {
  const long left = framework_pick(along.length, along.resized, 2 * position, false);
  const long share = max((position + 1) * along.length - (left + 1) * along.resized, 0L) % along.length;
  return (long2)(min(left * along.length + share, (along.length - 1L) * along.length), along.length);
}

INLINE window window_at(const sampler* taps, int axis, index_t output_position, int fixed_taps) {
  const window unit = unit_window(max(fixed_taps, 1));
  if (axis == AXIS_Z) return unit;
  const axis_mapping along = axis == AXIS_X ? taps->x : taps->y;
  const long position = output_position - along.placed_begin;
  if (position < 0 || position >= along.resized) return uncovered(unit);

  const bool grows = taps->x.resized > taps->x.length || taps->y.resized > taps->y.length;
  const bool enlarging_area = FILTER == OPENCV_AREA && grows;
  long2 center = enlarging_area ? enlarging_area_position(along, position) : source_position(along, position);
  if (FILTER == NEAREST && LIKE == EXACT) center = nearest_position(center, along.length > along.resized);
  if (FILTER == NEAREST && LIKE != EXACT) {
    const long halves = 2 * position + (COORDINATES == ASYMMETRIC ? 0 : 1);
    const bool is_small = taps->x.resized + taps->y.resized <= 128;
    center = (long2)(framework_pick(along.length, along.resized, halves, is_small), 1);
  }
  const int whole = (int)floor_divide(center.x, center.y);
  const float lean = (float)(2 * (center.x - whole * center.y) - center.y) / (float)(2 * center.y);
  const float ratio = (float)along.length / (float)along.resized;
  const bool is_box = FILTER == BOX || (FILTER == OPENCV_AREA && !grows);
  const bool widens = ANTIALIAS && FILTER != NEAREST && !enlarging_area;
  const float width = is_box ? ratio : widens ? fmax(ratio, 1.0f) : 1.0f;
  return window_around((placed_filter){along.input, along.source_begin, along.length, whole, lean, width,
                                       taps->cubic_coefficient, is_box},
                       fixed_taps, fixed_taps);
}
