// Which input positions a window covers.
//
// MODE      MAXIMUM, AVERAGE or AVERAGE_NO_PADDING
// ADAPTIVE  1 if some axis has windows of unequal size
#pragma once

#include "pool/geometry.h"

#define MAXIMUM 0
#define AVERAGE 1
#define AVERAGE_NO_PADDING 2

// A tap is one position of a window. Along one axis, the taps that fall on the input are first,
// first + dilation and so on, before `end`. An average divides by the product of the axes' `counted`.
typedef struct {
  index_t first, end, counted;
} taps;

// How many taps, `dilation` apart, fit in `length` positions.
INLINE index_t taps_within(index_t length, index_t dilation) {
  return length <= 0 ? 0 : dilation == 1 ? length : (length + dilation - 1) / dilation;
}

INLINE taps taps_of(pool_axis along, index_t output) {
  taps found;
  if (ADAPTIVE && along.adaptive) {
    found.first = output * along.input / along.output;
    found.end = ((output + 1) * along.input + along.output - 1) / along.output;
    found.counted = found.end - found.first;
    return found;
  }
  const index_t start = output * along.stride - along.pad_begin;
  const index_t stop = start + (along.window - 1) * along.dilation + 1;
  found.first = start + taps_within(-start, along.dilation) * along.dilation;
  found.end = min(stop, along.input);
  found.counted =
      taps_within(MODE == AVERAGE ? min(stop, along.input + along.pad_end) - start : found.end - found.first,
                  along.dilation);
  return found;
}

// What the average at output position `at` divides by.
INLINE index_t counted_taps(pool_geometry windows, coordinate at) {
  return taps_of(windows.z, at.z).counted * taps_of(windows.y, at.y).counted *
         taps_of(windows.x, at.x).counted;
}

// The same axis with constants in place of three of its numbers, so that the compiler can fold them.
INLINE pool_axis fixed_axis(pool_axis along, int window, int stride, int dilation) {
  along.window = window, along.stride = stride, along.dilation = dilation;
  return along;
}

// Where a sliding window starts. Negative in the begin pad.
INLINE index_t window_start(pool_axis along, index_t output) {
  return output * along.stride - along.pad_begin;
}

INLINE bool is_within(index_t position, index_t extent) {
  return (unsigned_index_t)position < (unsigned_index_t)extent;
}
