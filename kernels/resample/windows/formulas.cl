// The sampler that evaluates formulas, for axes so long that their tables would outweigh the tensors. See
// sampler.cl.
//
// OWN_ITEMS  each item of the batch has its own formulas, and its own frame to read
// HAS_FILL   a window's coverage may be less than 1
// FILTER     see weights.cl
#pragma once

#include "resample/windows/formulas.h"
#include "resample/windows/weights.cl"

struct sampler {
  const global item_formulas* formulas;
  index_t frame;
  float cubic_coefficient;
};

INLINE sampler formula_sampler(window_formulas from, index_t item) {
  const global item_formulas* own =
      (const global item_formulas*)(from.words + (OWN_ITEMS ? item * from.item_stride : 0));
  return (sampler){own, OWN_ITEMS ? own->frame : item, from.cubic_coefficient};
}

INLINE long center_at(const global axis_formula* along, int position) {
  const uint halves = 2 * position + 1;
  const ulong rest = (ulong)along->half_slope_rest * halves;
  const long middle = (long)along->half_slope * halves + (long)(rest >> 32) + (long)along->intercept;
  const long one_half = 1L << (along->point - 1);
  if (along->middle_bits == 0) return middle - one_half;
  // The last bit stands for those that were cut off, so that this rounds as the whole product would.
  return to_bits(to_bits(middle | ((uint)rest != 0), along->middle_bits) - one_half, along->center_bits);
}

// Moves the filter to the pixel that the host picked. The correction holds the low three bits of that pixel's
// position, and only one pixel near the formula's centre has them. If the fourth bit is set, OpenCV's
// enlarging area blends in the next pixel, by how far the output pixel reaches into it.
INLINE void correct(placed_filter* filter, const global axis_formula* along, long center, uint correction) {
  const int lowest = clamp(filter->whole, 0, along->length - 1) - 3;
  filter->whole = lowest + (((int)correction - lowest) & 7);
  filter->lean = -0.5f;
  if (FILTER == NEAREST || (correction & 8) == 0) return;
  const float gap = ldexp((float)(((filter->whole + 1L) << along->point) - center), -along->point);
  filter->lean = clamp(0.5f - gap * along->growth, -0.5f, nextafter(0.5f, 0.0f));
}

INLINE window window_at(const sampler* taps, int axis, index_t output_position, int fixed_taps) {
  if (axis == AXIS_Z && INPUT_RANK == 4 && OUTPUT_RANK == 4) return unit_window(1);
  const global axis_formula* along = axis == AXIS_X   ? &taps->formulas->x
                                     : axis == AXIS_Y ? &taps->formulas->y
                                                      : &taps->formulas->z;
  const int count = fixed_taps != 0 ? fixed_taps : along->taps;
  if (along->begin >= along->end) return uncovered(unit_window(count));

  // A position in a margin starts where the nearest covered one does, so `first` never changes direction.
  const int wanted = (int)output_position - along->placed_begin;
  const int position = clamp(wanted, along->begin, along->end - 1);
  if (along->input == 1 && along->length == 1 && along->source_begin == 0)
    return position != wanted ? uncovered(unit_window(count)) : unit_window(count);
  const long center = center_at(along, position);
  const bool enlarges_area = FILTER == OPENCV_AREA && along->enlarges_area;
  placed_filter filter = {.input = along->input,
                          .source_begin = along->source_begin,
                          .length = along->length,
                          .whole = (int)(center >> along->point),
                          .lean = (float)(long)((ulong)center << (64 - along->point) ^ 1UL << 63) * 0x1p-64f,
                          .width = along->width,
                          .cubic_coefficient = taps->cubic_coefficient,
                          .is_box = FILTER == BOX || (FILTER == OPENCV_AREA && !enlarges_area)};
  if (FILTER == NEAREST || enlarges_area) {
    const uint place = position + along->placed_begin;
    const uint word = ((const global uint*)taps->formulas)[along->corrections + place / 8];
    correct(&filter, along, center, word >> place % 8 * 4);
  }

  window made = window_around(filter, count, fixed_taps);
  if (!HAS_FILL || !along->fills_outside) made.coverage = 1.0f;
  return HAS_FILL && position != wanted ? uncovered(made) : made;
}
