// For the samplers that have no tables: the window around a centre, and its weights. On the host, filter.hpp
// and table.hpp in ops/resample/windows do the same. Integers choose the pixels, and floats only weigh them.
//
// FILTER           the host's `filter_kind`. OPENCV_AREA is a box, or a triangle if an axis grows
// WIDENS           the filter's width may be other than 1
// EXCLUDE_OUTSIDE  taps outside the source are dropped, instead of repeating its edge
#pragma once

#include "common/input.cl"
#include "common/steps.cl"
#include "common/sums.cl"

enum { NEAREST, TRIANGLE, CUBIC, LANCZOS, BOX, OPENCV_AREA };

typedef struct sampler sampler;

// A filter at one place of a source. The source is `length` positions of the `input`, from `source_begin` on.
//
// The centre is at `whole + 0.5 + lean`. So `lean` is small, and therefore precise, near the edge between two
// pixels, which is where the weights of a narrow box change fastest.
typedef struct {
  int input, source_begin, length, whole;
  float lean, width, cubic_coefficient;
  int is_box;  // A bool leaves padding that LLVM stores as a 24-bit integer, which Oclgrind cannot run.
} placed_filter;

typedef struct {
  int first, taps;
  float coverage;
  float4 leading_weights;  // The first four.
  placed_filter filter;
  int low, high;        // The first and last position under the filter. They may lie outside the source.
  float narrowing;      // 1 / width.
  float slack;          // A tap this close to a zero of the filter gets a weight of exactly 0.
  float before, after;  // The weights that fall outside the source, and go to its first and last pixel.
  float normalizer;
} window;

// Rounds half to even, as a float with so many significant bits would.
INLINE long to_bits(long value, int bits) {
  const int dropped = 64 - (int)clz(abs(value)) - bits;
  if (dropped <= 0) return value;
  return (value + (1L << (dropped - 1)) - 1 + (value >> dropped & 1)) >> dropped << dropped;
}

// sinc(d) sinc(d / 3) without its zeros: divided by (d - 1) (d - 2) (d - 3)^2. A least-squares fit at
// Chebyshev nodes from 0 to 3, with which the filter is good to 5 * 2^-24.
INLINE float lanczos_envelope(float distance) {
  const float terms[] = {2.0692146e-6f, -3.724586e-5f, 2.6002093e-4f,  -8.2753034e-4f, 1.0325945e-3f,
                         -8.905575e-4f, 5.4372423e-3f, -3.7338901e-3f, -2.509174e-2f,  -1.5095141e-2f,
                         6.976704e-2f,  1.2036991e-1f, 5.555556e-2f};
  float sum = terms[0];
#pragma unroll
  for (int term = 1; term < 13; ++term) sum = sum * distance + terms[term];
  return sum;
}

// The filter's value at a position of the source, before it is normalised.
//
// Beyond an edge, all the taps that remain can lie close to zeros of the filter, and normalising magnifies
// their errors. So the distance is kept in two parts, and subtracting a whole number from it loses no digit.
INLINE float raw_weight(window from, int position) {
  const placed_filter filter = from.filter;
  const float steps = (float)(position - filter.whole);
  if (filter.is_box) {
    const float reach = 0.5f * filter.width;
    const float overlap = fmin(steps - filter.lean, reach) - fmax(steps - 1.0f - filter.lean, -reach);
    return overlap > from.slack ? overlap : 0.0f;
  }
  const float coarse = fabs(steps - 0.5f) * from.narrowing;
  const float fine = (steps > 0.0f ? -filter.lean : filter.lean) * from.narrowing;
  const float distance = coarse + fine, past_one = coarse - 1.0f + fine, past_two = coarse - 2.0f + fine;
  const float past_three = coarse - 3.0f + fine, a = filter.cubic_coefficient;
  const float zeros = FILTER == LANCZOS ? past_one * past_two * past_three
                      : FILTER == CUBIC ? past_one * past_two
                                        : past_one;
  // Close to a zero, this factor becomes 0. An early return would be a branch for each tap.
  const bool is_on_zero = WIDENS && input_is_float && fabs(zeros) < from.slack;
  const float factor = is_on_zero ? 0.0f : FILTER == LANCZOS ? zeros : past_one;
  if (FILTER == CUBIC) {
    return factor *
           (past_one <= 0.0f ? ((a + 2.0f) * distance - 1.0f) * distance - 1.0f : a * past_two * past_two);
  }
  if (FILTER == LANCZOS) return factor * past_three * lanczos_envelope(distance);
  return FILTER == NEAREST ? 1.0f : fmax(-factor, 0.0f);
}

// Has no branch, so that the loads of several taps can go out together. OpenCV leaves out overlaps of a
// thousandth of a pixel or less, without sharing their weight out.
INLINE float weight_of(const sampler* taps, window from, index_t tap) {
  const placed_filter filter = from.filter;
  const int position = from.first + (int)tap - filter.source_begin;
  const bool is_under = position >= max(from.low, 0) && position <= min(from.high, filter.length - 1);
  const float own = raw_weight(from, position);
  const float weight = (is_under ? own : 0.0f) + (position == 0 ? from.before : 0.0f) +
                       (position == filter.length - 1 ? from.after : 0.0f);
  const bool is_dropped = FILTER == OPENCV_AREA && filter.is_box && weight <= 1e-3f;
  return is_dropped || from.first + tap >= filter.input ? 0.0f : weight * from.normalizer;
}

// Only for the first four taps.
INLINE float fixed_weight(const sampler* taps, window from, int tap) {
  return of_feature(from.leading_weights, tap);
}

// The same window, for an output that is all fill value.
INLINE window uncovered(window from) {
  from.coverage = from.normalizer = 0.0f;
  from.leading_weights = 0.0f;
  return from;
}

// A weight of 1 at the start of the input, and no other.
INLINE window unit_window(int taps) {
  return (window){.taps = taps,
                  .coverage = 1.0f,
                  .leading_weights = (float4)(1.0f, 0.0f, 0.0f, 0.0f),
                  .filter = {.input = 1, .length = 1},
                  .high = -1,
                  .before = 1.0f,
                  .normalizer = 1.0f};
}

// The window has `taps` taps, or as many as it needs if that is 0. Its coverage is the share of the weights
// that falls inside the input.
INLINE window window_around(placed_filter filter, int taps, int fixed_taps) {
  // Beyond the middle of an edge pixel, a triangle gives that pixel. Stopping it there keeps to the quick
  // path.
  if (FILTER == TRIANGLE && fixed_taps != 0 && filter.length > 1) {
    filter.lean = filter.whole < 0 ? -0.5f : filter.whole > filter.length - 2 ? 0.5f : filter.lean;
    filter.whole = clamp(filter.whole, 0, filter.length - 2);
  }
  window made = {.taps = taps, .coverage = 1.0f, .filter = filter, .normalizer = 1.0f};
  const float lobes = FILTER == CUBIC ? 2.0f : FILTER == LANCZOS ? 3.0f : 1.0f;
  const float reach = filter.is_box ? 0.5f * filter.width : filter.width * lobes - 0.5f;
  made.narrowing = WIDENS ? 1.0f / filter.width : 1.0f;
  // Rounding the width has moved the zeros a little. That shows only if an infinity or NaN lies under one.
  if (WIDENS && input_is_float) {
    made.slack = filter.is_box         ? fmin(0x1p-22f * reach, 0.25f)
                 : filter.width > 1.0f ? 0x1p-21f * lobes
                                       : 0.0f;
  }
  made.low = filter.whole + (fixed_taps != 0 ? -((fixed_taps - 1) / 2) : (int)floor(filter.lean - reach) + 1);
  made.high = fixed_taps != 0 ? made.low + fixed_taps - 1 : filter.whole + (int)ceil(filter.lean + reach);
  made.first = filter.source_begin + made.low;
  // Away from the edges, the weights of a filter that is not widened add up to 1.
  if (fixed_taps != 0 && min(made.low, made.first) >= 0 && made.high < filter.length &&
      made.first + fixed_taps <= filter.input) {
    made.leading_weights = (float4)(raw_weight(made, made.low), raw_weight(made, made.low + 1),
                                    raw_weight(made, made.low + 2), raw_weight(made, made.low + 3));
    return made;
  }

  enum { TOTAL, INSIDE, BEFORE, AFTER, SUMS };
  float sums[SUMS] = {0.0f}, carried[SUMS] = {0.0f};
#pragma unroll 1
  for (int position = made.low; position <= made.high; ++position) {
    const int nearest = clamp(position, 0, filter.length - 1), from = filter.source_begin + nearest;
    if (EXCLUDE_OUTSIDE && FILTER != NEAREST && position != nearest) continue;
    const float weight = raw_weight(made, position);
    sums[TOTAL] += weight;
    sums[INSIDE] += from >= 0 && from < filter.input ? weight : 0.0f;
    sums[BEFORE] += position < nearest ? weight : 0.0f;
    sums[AFTER] += position > nearest ? weight : 0.0f;
    carry_at(position, carried, sums, SUMS);
  }
  add_carried(carried, sums, SUMS);
  // Where the filter misses the source, the nearer edge takes all the weight.
  const bool misses = EXCLUDE_OUTSIDE && sums[TOTAL] == 0.0f;
  made.before = misses && filter.whole < 0 ? 1.0f : sums[BEFORE];
  made.after = misses && filter.whole >= 0 ? 1.0f : sums[AFTER];
  made.normalizer = sums[TOTAL] != 0.0f ? 1.0f / sums[TOTAL] : 1.0f;
  made.coverage = sums[INSIDE] == sums[TOTAL] ? 1.0f : sums[INSIDE] * made.normalizer;

  const int first = clamp(filter.source_begin + clamp(made.low, 0, filter.length - 1), 0, filter.input - 1);
  const int last = clamp(filter.source_begin + clamp(made.high, 0, filter.length - 1), 0, filter.input - 1);
  if (taps == 0) made.taps = last - first + 1;
  made.first = max(0, min(first, filter.input - made.taps));
  made.leading_weights =
      (float4)(weight_of(0, made, 0), weight_of(0, made, 1), weight_of(0, made, 2), weight_of(0, made, 3));
  return made;
}
