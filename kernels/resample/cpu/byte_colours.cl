// Mixed colours for resample_byte_rows. Only the pixels that a tile reads are converted, and each just once.
// They become a row of bytes in local memory, with the features of a pixel side by side.
//
// CHANNELS  3 for RGB from YUV, or 1 for luma
#pragma once

#include "resample/cpu/byte_taps.cl"

// Each half of a vector converts up to four pixels that lie within 16 bytes of the first plane.
typedef struct {
  int8 places;
  uint starts[2];
  uint targets[2];  // In the converted row. A half writes 16 bytes there, and the next overwrites the spare.
} colour_step;

// Lists the steps for `count` columns of a frame that is `width` pixels wide, and returns their number.
INLINE int list_colour_steps(local colour_step* steps, const local int* columns, int count, int width) {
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
      ((local int*)&own->places)[halves % 2 * 4 + lane] = (is_loaded ? place : 0) | ONE_BYTE;
      next += is_loaded;
    }
  }
  return halves / 2;
}

typedef struct __attribute__((packed)) {
  int2 words;
} unaligned_quarter;

// The chroma of the 16 pixels from each start on, where it has two planes: first from one, then the other.
INLINE int8 load_chroma_planes(const global uchar* first, const global uchar* second, const uint* starts) {
  return (int8)(((const global unaligned_quarter*)(first + starts[0] / 2))->words,
                ((const global unaligned_quarter*)(second + starts[0] / 2))->words,
                ((const global unaligned_quarter*)(first + starts[1] / 2))->words,
                ((const global unaligned_quarter*)(second + starts[1] / 2))->words);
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
                         (each != 0 && CHROMA_PIXEL != 0 ? y >> 1 : y) * own->row_stride;
  }
  return row;
}

INLINE void load_tints(float8* tints, const frame_row* row, const colour_step* own,
                       const colour_factors* factors) {
  const int8 chroma = CHROMA_PIXEL == 2 ? LOAD_HALVES(global, row->channels[1], own->starts)
                                        : load_chroma_planes(row->channels[1], row->channels[2], own->starts);
  const int8 places = CHROMA_PIXEL == 2 ? own->places & -2 : (own->places & 15) >> 1 | ONE_BYTE;
  find_tints(tints, picked_bytes(chroma, places), picked_bytes(chroma, places + (CHROMA_PIXEL == 2 ? 1 : 8)),
             factors);
}

// Each half has the bytes of its four pixels at its start.
INLINE int8 converted_pixels(int8 bytes, int8 places, const float8* tints, const colour_factors* factors) {
  const int8 samples[3] = {picked_bytes(bytes, places), picked_bytes(bytes, places + 1),
                           picked_bytes(bytes, places + 2)};
  float8 colours[4];
#pragma unroll
  for (int each = 0; each < 4; ++each) {
    const int feature = min(each, CHANNELS - 1);
    colours[each] = CHROMA_PIXEL != 0 ? tinted(samples[0], tints[REVERSED ? 2 - feature : feature], factors)
                                      : luma_of(samples, factors);
  }
  const int4 side_by_side = as_int4((uchar16)(0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, 0, 0, 0, 0));
  const int8 packed = packed_halves(colours);
  return CHANNELS == 1 ? packed : picked_bytes(packed, (int8)(side_by_side, side_by_side));
}

// Rows of the output, of which a tile has `bytes` bytes.
typedef struct {
  global uchar* rows[ROWS_AT_ONCE];
  uint bytes;
} byte_outputs;

// Stores as much of a vector as lies before `end`.
static void store_last_pixels(global uchar* row, uint end, int8 pixels, uint low, uint high) {
  for (uint byte = low; byte < min(high + 16, end); ++byte) {
    const uint place = byte < high ? byte - low : 16 + byte - high;
    row[byte] = ((const uchar*)&pixels)[place];
  }
}

// Converts ROWS_AT_ONCE rows into `outputs` or, if that is null, into `converted`, `pitch` bytes apart.
INLINE void convert_rows(local uchar* restrict converted, int pitch, const byte_outputs* outputs,
                         const frame_row* rows, const local colour_step* steps, int count,
                         colour_factors factors) {
  for (long each = 0; each < count; ++each) {
    const colour_step own = steps[each];
    float8 tints[3] = {neutral_tint(&factors)};
#pragma unroll
    for (int row = 0; row < ROWS_AT_ONCE; ++row) {
      if (CHANNELS == 3 && (row == 0 || rows[row].channels[1] != rows[row - 1].channels[1]))
        load_tints(tints, rows + row, &own, &factors);
      const int8 pixels = converted_pixels(LOAD_HALVES(global, rows[row].channels[0], own.starts), own.places,
                                           tints, &factors);
      if (outputs == 0) {
        STORE_HALVES(local, converted + row * (long)pitch, own.targets, pixels);
      } else if (own.targets[1] + 16 <= outputs->bytes) {
        STORE_HALVES(global, outputs->rows[row], own.targets, pixels);
      } else {
        store_last_pixels(outputs->rows[row], outputs->bytes, pixels, own.targets[0], own.targets[1]);
      }
    }
  }
}
