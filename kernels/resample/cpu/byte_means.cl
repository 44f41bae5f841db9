// A short cut of resample_byte_rows. Where OpenCV halves both sides, each result is the mean of four bytes.
//
// CHANNELS  the channels of a tile
#pragma once

#include "resample/cpu/byte_lines.cl"
#include "resample/cpu/byte_taps.cl"

// Three channels do not divide a vector.
#define MAY_HALVE \
  (BYTE_RESULTS && !BYTE_PASSES && !MIXES_COLOURS && STORES_BYTES && CHANNELS != 3 && TAPS < 4 && TAPS != 1)

// `rows` must have been through `list_needed`.
INLINE bool only_halves(window_list columns, window_list rows, const row_shape* shape) {
  return MAY_HALVE && shape->pixel == CHANNELS && shape->channels[CHANNELS - 1] == CHANNELS - 1 &&
         columns.count * CHANNELS >= 32 && only_averages(columns, 2) && only_averages(rows, 2);
}

// Adds each even pixel of 32 bytes to the next.
INLINE ushort16 pixel_pair_sums(const global uchar* from) {
  const int4 order = as_int4(CHANNELS == 2 ? (uchar16)(0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15)
                                           : (uchar16)(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15));
  const int8 bytes = ((const global unaligned_words*)from)->words;
  const ushort16 pairs = as_ushort16(CHANNELS == 1 ? bytes : permuted_bytes(bytes, (int8)(order, order)));
  return (pairs & (ushort16)255) + (pairs >> (ushort16)8);
}

// Makes `bytes` bytes, at least 32. The last vector is moved back to be whole.
INLINE void halve_rows(global uchar* to, const global uchar* upper, const global uchar* lower, long bytes) {
  for (long next = 0; next < bytes; next += 32) {
    const long at = min(next, bytes - 32);
    int8 means[2];
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      const long from = 2 * at + 32 * part;
      means[part] = as_int8((pixel_pair_sums(upper + from) + pixel_pair_sums(lower + from) + (ushort16)2) >>
                            (ushort16)2);
    }
    ((global unaligned_words*)(to + at))->words = packed_shorts(means[0], means[1]).s01452367;
  }
}
