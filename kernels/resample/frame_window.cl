// A small window of a frame, which an item loads and filters by itself.
//
// TAPS           along each axis: 1, 2 or 4
// LONGEST_BATCH  the most pixels whose loads an item has under way together
// TILE_STEPS     see tile.cl
// TRANSPOSES     see source.h
// FEATURES       see staged_pixels.cl
#pragma once

#include "resample/frame_taps.cl"
#include "resample/staged_pixels.cl"

#define BATCH (LONGEST_BATCH < TILE_STEPS ? LONGEST_BATCH : TILE_STEPS)

// Along one axis of the frame as it is stored. Every tap lies inside it, and a single one has a weight of 1.
typedef struct {
  int first;
  float coverage, weights[TAPS];
} axis_window;

typedef float window_samples[TAPS][TAPS][3];

INLINE void load_window(window_samples samples, const frame_source* source, column_start start, int y,
                        IMAGE_PARAMETERS) {
  y = window_start(y);
#pragma unroll
  for (int each = 0; each < TAPS * TAPS; ++each) {
    const int row = each / TAPS, column = each % TAPS;
    load_frame_tap(samples[row][column], source, start, y + row, column, IMAGES);
#if IMAGE_KIND != 0
    // Reads of an image are the limit, so a tap takes its chroma from a neighbour that shares it.
    if (CHROMA_ROWS == 1 || each == 0) continue;
    const bool shares_above = row > 0 && (y + row) % 2 != 0,
               shares_left = column > 0 && (start + column) % 2 != 0;
    float own[3];
    if (!shares_above && !shares_left) load_frame_tap(own, source, start, y + row, column, IMAGES);
#pragma unroll
    for (int channel = 1; channel < 3; ++channel) {
      samples[row][column][channel] = shares_above  ? samples[max(row - 1, 0)][column][channel]
                                      : shares_left ? samples[row][max(column - 1, 0)][channel]
                                                    : own[channel];
    }
#endif
  }
#if IMAGE_KIND != 0 && PTX && TAPS == 2 && FRAME_PIXEL == 1 && CHROMA_PIXEL != 0
  // One read for the four of luma, which makes those above dead code.
  uint4 luma = read_square(first_image, whole_texels, start, y, HOLDS_FRACTIONS);
  if (HOLDS_FRACTIONS) luma = samples_of(as_float4(luma));
  samples[0][0][0] = sample_of(luma.x), samples[0][1][0] = sample_of(luma.y);
  samples[1][0][0] = sample_of(luma.z), samples[1][1][0] = sample_of(luma.w);
#endif
}

// Gives what the epilogue takes. The first pass goes along the output's x, as the frameworks' does.
// `is_covered` promises that none of it is the fill value.
INLINE void filter_window(float* values, window_samples samples, const frame_source* source,
                          axis_window across, axis_window down, float4 fill, bool is_covered) {
  const axis_window inner = TRANSPOSES ? down : across, outer = TRANSPOSES ? across : down;
  float totals[3] = {-0.0f, -0.0f, -0.0f};
#pragma unroll
  for (int line = 0; line < TAPS; ++line) {
    float sums[3] = {-0.0f, -0.0f, -0.0f};
#pragma unroll
    for (int tap = 0; tap < TAPS; ++tap) {
      float* pixel = TRANSPOSES ? samples[tap][line] : samples[line][tap];
      to_features(pixel, &source->factors, TAPS > 1);
#pragma unroll
      for (int each = 0; each < FEATURES; ++each)
        sums[each] += (TAPS > 1 ? inner.weights[tap] : 1.0f) * FIRST_PASS_SCALE * pixel[each];
    }
#pragma unroll
    for (int each = 0; each < FEATURES; ++each) {
      totals[each] += (TAPS > 1 ? outer.weights[line] : 1.0f) * SECOND_PASS_SCALE *
                      passed_on(sums[each], inner.coverage, of_feature(fill, each));
    }
  }
  if (!HAS_FILL || is_covered) {
#pragma unroll
    for (int each = 0; each < FEATURES; ++each)
      values[each] = !ROUNDS_TO_BYTES ? byte_result(totals[each])
                                      : totals[each] + (BYTE_RESULTS && TAPS > 1 ? TIE_BREAK : -0.0f);
  } else {
#pragma unroll
    for (int each = 0; each < FEATURES; ++each)
      values[each] = finished(totals[each], inner.coverage, outer.coverage, of_feature(fill, each), true);
  }
}
