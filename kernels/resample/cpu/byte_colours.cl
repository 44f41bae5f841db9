// Mixed colours for resample_byte_rows. Only the pixels that a tile reads are converted, and each just once.
// They become a row of bytes in local memory, with the features of a pixel side by side.
//
// CHANNELS  3 for RGB from YUV, or 1 for luma
#pragma once

#include "camera/pixels.cl"
#include "resample/cpu/byte_taps.cl"
#include "resample/source.h"

// Each half of a vector converts up to four pixels that lie within 16 bytes of the first plane.
typedef struct {
  int8 places;
  long starts[2];
  long targets[2];  // In the converted row. A half writes 16 bytes there, and the next overwrites the spare.
} colour_step;

// UYVY has a pixel's luma in its second byte.
INLINE int luma_place(const frame_source* from) {
  return HAS_PACKED_CHROMA && !starts_with_luma(from->channels);
}

// Lists the steps for `count` columns of a frame that is `width` pixels wide, and returns their number.
INLINE int list_colour_steps(local colour_step* steps, const local int* columns, int count, int width,
                             const frame_source* from) {
  int halves = 0;
  for (int next = 0; next < count || halves % 2 != 0; ++halves) {
    local colour_step* own = steps + halves / 2;
    const int first = columns[min(next, count - 1)] & (CHROMA_PIXEL != 0 ? -2 : -1);
    const int start = min(first * FRAME_PIXEL, width * FRAME_PIXEL - 16);
    own->starts[halves % 2] = start;
    own->targets[halves % 2] = next * CHANNELS;
    for (int lane = 0; lane < 4; ++lane) {
      const int place = next < count ? columns[next] * FRAME_PIXEL - start : -1;
      const bool is_loaded = place >= 0 && place + FRAME_PIXEL <= 16;
      ((local int*)&own->places)[halves % 2 * 4 + lane] =
          (is_loaded ? place + luma_place(from) : 0) | ONE_BYTE;
      next += is_loaded;
    }
  }
  return halves / 2;
}

typedef struct __attribute__((packed)) {
  int2 words;
} unaligned_quarter;

// The chroma of the 16 pixels from each start on, where it has two planes: first from one, then the other.
INLINE int8 load_chroma_planes(const global uchar* first, const global uchar* second, const long* starts) {
  return (int8)(((const global unaligned_quarter*)(first + (starts[0] >> 1)))->words,
                ((const global unaligned_quarter*)(second + (starts[0] >> 1)))->words,
                ((const global unaligned_quarter*)(first + (starts[1] >> 1)))->words,
                ((const global unaligned_quarter*)(second + (starts[1] >> 1)))->words);
}

// Where one row of each channel begins.
typedef struct {
  const global uchar* channels[3];
} frame_row;

INLINE frame_row frame_row_at(const frame_source* from, index_t frame, int y) {
  frame_row row;
#pragma unroll
  for (int each = 0; each < 3; ++each) {
    const frame_channel* own = from->channels + each;
    row.channels[each] = own->samples + own->offset + frame * own->frame_stride +
                         (each != 0 && CHROMA_PIXEL != 0 ? chroma_row(y) : y) * own->row_stride;
  }
  row.channels[0] -= luma_place(from);
  return row;
}

// YUV is converted as OpenCV does it, in integers with 20 bits of fraction.
#define COLOUR_BITS 20

// A colour is max(luma, black) * own[0], plus a tint: its offset, and its shares of the two chroma samples.
typedef struct {
  int black, own[3], green[2], offsets[3];
} whole_factors;

INLINE int whole_factor(float factor) { return (int)nearest_integer(factor * (1 << COLOUR_BITS)); }

INLINE whole_factors whole_factors_of(colour_factors from) {
  whole_factors made = {
      .black = (int)from.black,
      .own = {whole_factor(from.own[0]), whole_factor(from.own[1]), whole_factor(from.own[2])},
      .green = {whole_factor(from.green[0]), whole_factor(from.green[1])}};
  const int neutral = (1 << (COLOUR_BITS - 1)) - made.black * made.own[0];
  made.offsets[0] = neutral - 128 * made.own[1];
  made.offsets[1] = neutral - 128 * (made.green[0] + made.green[1]);
  made.offsets[2] = neutral - 128 * made.own[2];
  return made;
}

INLINE void load_tints(int8* tints, const frame_row* row, const colour_step* own,
                       const whole_factors* factors) {
  const int8 chroma = CHROMA_PIXEL == 1
                          ? load_chroma_planes(row->channels[1], row->channels[2], own->starts)
                          : LOAD_HALVES(global, row->channels[HAS_PACKED_CHROMA ? 0 : 1], own->starts);
  // Packed chroma takes the two bytes of each four that luma leaves.
  const int8 places = HAS_PACKED_CHROMA   ? (own->places & ~2) ^ 1
                      : CHROMA_PIXEL == 2 ? own->places & -2
                                          : (own->places & 15) >> 1 | ONE_BYTE;
  const int8 first = permuted_bytes(chroma, places),
             second = permuted_bytes(chroma, places + (CHROMA_PIXEL == 1 ? 8 : CHROMA_PAIR));
  tints[0] = first * factors->own[1] + factors->offsets[0];
  tints[1] = first * factors->green[0] + second * factors->green[1] + factors->offsets[1];
  tints[2] = second * factors->own[2] + factors->offsets[2];
}

// These two functions return the bytes of each half's four pixels at its start.

INLINE int8 pixels_from_yuv(int8 bytes, int8 places, const int8* tints, const whole_factors* factors) {
  const int8 luma = max(permuted_bytes(bytes, places), (int8)factors->black) * factors->own[0];
  const int8 first = luma + tints[REVERSED ? 2 : 0], second = luma + tints[1],
             third = luma + tints[REVERSED ? 0 : 2];
  // A word has two colours, as shorts.
  const short16 low = as_short16(first >> COLOUR_BITS), high = as_short16(second >> (COLOUR_BITS - 16));
  const int8 pairs = as_int8(as_short16((int8)0xffff) != (short16)0 ? low : high);
  const int8 packed = packed_shorts(pairs, third >> COLOUR_BITS);
  const int4 order = as_int4(CHANNELS == 1 ? (uchar16)(0, 2, 4, 6, (uchar4)0, (uchar8)0)
                                           : (uchar16)(0, 1, 8, 2, 3, 10, 4, 5, 12, 6, 7, 14, (uchar4)0));
  return permuted_bytes(packed, (int8)(order, order));
}

INLINE int8 pixels_from_rgb(int8 bytes, int8 places, const colour_factors* factors) {
  const int8 samples[3] = {permuted_bytes(bytes, places), permuted_bytes(bytes, places + 1),
                           permuted_bytes(bytes, places + 2)};
  const float8 luma = luma_of(samples, factors->own), repeated[4] = {luma, luma, luma, luma};
  return packed_halves(repeated);
}

// Where ROWS_AT_ONCE rows come from, and where they go.
typedef struct {
  frame_row inputs[ROWS_AT_ONCE];
  local uchar* converted[ROWS_AT_ONCE];
  global uchar* outputs[ROWS_AT_ONCE];
} colour_rows;

// Takes the steps from `next` up to `end`. `to_outputs` is a constant.
INLINE void convert_rows(const colour_rows* rows, const local colour_step* next, const local colour_step* end,
                         colour_factors factors, bool to_outputs) {
  const whole_factors whole = whole_factors_of(factors);
#pragma unroll 1
  for (; next < end; ++next) {
    const colour_step own = *next;
    int8 tints[3] = {whole.offsets[0]};
#pragma unroll
    for (int row = 0; row < ROWS_AT_ONCE; ++row) {
      const frame_row* from = rows->inputs + row;
      if (CHANNELS == 3 && (row == 0 || from->channels[1] != from[-1].channels[1]))
        load_tints(tints, from, &own, &whole);
      const int8 bytes = LOAD_HALVES(global, from->channels[0], own.starts);
      const int8 pixels = CHROMA_PIXEL != 0 ? pixels_from_yuv(bytes, own.places, tints, &whole)
                                            : pixels_from_rgb(bytes, own.places, &factors);
      if (to_outputs) {
        STORE_HALVES(global, rows->outputs[row], own.targets, pixels);
      } else {
        STORE_HALVES(local, rows->converted[row], own.targets, pixels);
      }
    }
  }
}

// Converts straight into the outputs, which have `bytes` bytes each. The last few steps would store past
// their end, so those take the usual way.
INLINE void convert_to_outputs(const colour_rows* rows, const local colour_step* steps, int count,
                               colour_factors factors, long bytes) {
  int whole = count - 1;
  while (whole > 0 && steps[whole - 1].targets[1] + 16 > bytes) --whole;
  convert_rows(rows, steps, steps + whole, factors, true);
  convert_rows(rows, steps + whole, steps + count, factors, false);
#pragma unroll 1
  for (long byte = steps[whole].targets[0]; byte < bytes; ++byte) {
#pragma unroll
    for (int row = 0; row < ROWS_AT_ONCE; ++row) rows->outputs[row][byte] = rows->converted[row][byte];
  }
}
