// How resample_interpolate reads frames, with the interface of tensor_columns.cl. A column is the three
// features of one pixel.
//
// FRAME_PIXEL, CHROMA_PIXEL  see source.h
// CUTS_WORDS    the bytes of a pixel are cut out of wider loads
// TAPS          see interpolate.cl
#pragma once

#include "resample/colours.cl"
#include "resample/gpu/cells.cl"

INLINE const global input_type* streamed_buffer(const resample_source* source) {
  return source->frame.channels[0].samples;
}
#define READS_ONE_STREAM (CHROMA_PIXEL == 0)

// Where a window starts in the first row. Its taps lie at constant offsets from these addresses.
typedef struct {
  const global uchar* channel[3];
  int odd_step;  // From the chroma sample of an even tap to that of the next tap.
} column_start;

INLINE column_start start_of(const resample_source* source, const cell* own, int column, index_t frame,
                             index_t x) {
  column_start start = {.odd_step = (int)(x & 1) * CHROMA_PIXEL};
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const frame_channel from = source->frame.channels[channel];
    const index_t in_row = channel == 0 ? x * FRAME_PIXEL : (x >> 1) * CHROMA_PIXEL;
    start.channel[channel] = from.samples + (from.offset + frame * from.frame_stride + in_row);
  }
  return start;
}

INLINE float pixel_sample(const global uchar* start, index_t row, index_t stride, index_t tap, int channel) {
  if (CUTS_WORDS && FRAME_PIXEL == 3) return byte_among(start, row, stride, 3 * TAPS, 3 * tap + channel);
  const global uchar* pixel = displaced(start, row, stride) + tap * FRAME_PIXEL;
  return sample_of(CUTS_WORDS && FRAME_PIXEL == 4 ? (uchar)(*(const global uint*)pixel >> 8 * channel)
                                                  : pixel[min(channel, FRAME_PIXEL - 1)]);
}

INLINE uchar chroma_byte(const global uchar* pair, int position) {
  return CUTS_WORDS && CHROMA_PIXEL == 2 ? (uchar)(*(const global ushort*)pair >> 8 * position)
                                         : pair[position];
}

INLINE void load_samples(float* samples, const resample_source* source, index_t z, index_t y,
                         column_start start, index_t tap) {
  const frame_channel* channels = source->frame.channels;
  const index_t row = min(y, source->frame.last_row);
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const int plane = CHROMA_PIXEL == 2 ? min(channel, 1) : channel;
    const global uchar* even =
        displaced(start.channel[plane], row >> 1, channels[plane].row_stride) + (tap >> 1) * CHROMA_PIXEL;
    const global uchar* chroma = (tap & 1) != 0 ? displaced(even, start.odd_step, 1) : even;
    samples[channel] = CHROMA_PIXEL != 0 && channel != 0
                           ? sample_of(chroma_byte(chroma, channel - plane))
                           : pixel_sample(start.channel[0], row, channels[0].row_stride, tap, channel);
  }
  to_features(samples, &source->frame.factors, true);
}

INLINE void touch_row(const resample_source* source, index_t z, index_t y, column_start start) {
  const frame_channel* channels = source->frame.channels;
  touch(start.channel[0] + y * channels[0].row_stride);
#pragma unroll
  for (int plane = 1; CHROMA_PIXEL != 0 && plane < 3; plane += CHROMA_PIXEL)
    touch(start.channel[plane] + (y >> 1) * channels[plane].row_stride);
}
