// The taps of a window along a frame's row, for kernels that load them straight from memory.
//
// TAPS           those of a window, or 0 if it has any length
// CUTS_WORDS     the bytes of a pixel are cut out of wider loads
// SHARES_CHROMA  each window has two taps both ways, and starts at an even column and row of YUV
// IMAGE_KIND     see camera/images.cl
// FRAME_PIXEL, CHROMA_PIXEL, CHROMA_PAIR  see camera/format.cl
#pragma once

#include "camera/pixels.cl"
#include "resample/colours.cl"

// This changes nothing. It lets the compiler see which taps share their chroma, and load that once.
INLINE int window_start(int first) { return SHARES_CHROMA ? first & -2 : first; }

#if IMAGE_KIND == 0

// Where a window starts in the first row. Its taps lie at constant offsets from these addresses.
typedef struct {
  const global input_type* channel[3];
  int odd_step;  // From the chroma sample of an even tap to that of the next tap.
} column_start;

INLINE column_start frame_column(const frame_source* source, index_t frame, index_t x) {
  column_start start = {.odd_step = (int)(x & 1) * CHROMA_PIXEL};
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const frame_channel from = source->channels[channel];
    const index_t in_row = channel == 0 ? x * FRAME_PIXEL : (x >> 1) * CHROMA_PIXEL;
    start.channel[channel] = from.samples + (from.offset + frame * from.frame_stride + in_row);
  }
  return start;
}

INLINE float pixel_sample(const global input_type* start, index_t row, index_t stride, index_t tap,
                          int channel) {
  if (CUTS_WORDS && FRAME_PIXEL == 3) return byte_among(start, row, stride, 3 * TAPS, 3 * tap + channel);
  const global input_type* pixel = displaced(start, row, stride) + tap * FRAME_PIXEL;
  return sample_of(CUTS_WORDS && FRAME_PIXEL == 4 ? (uchar)(*(const global uint*)pixel >> 8 * channel)
                                                  : pixel[min(channel, FRAME_PIXEL - 1)]);
}

INLINE input_type chroma_sample(const global input_type* pair, int position) {
  return CUTS_WORDS && CHROMA_PAIR == 1 ? (uchar)(*(const global ushort*)pair >> 8 * position)
                                        : pair[position * CHROMA_PAIR];
}

// The three channels of a tap, as `to_features` takes them. The row must exist.
INLINE void load_frame_tap(float* samples, const frame_source* source, column_start start, index_t row,
                           index_t tap, IMAGE_PARAMETERS) {
  const frame_channel* channels = source->channels;
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const int plane = CHROMA_PAIR != 0 ? min(channel, 1) : channel;
    const global input_type* even =
        displaced(start.channel[plane], chroma_row((int)row), channels[plane].row_stride) +
        (tap >> 1) * CHROMA_PIXEL;
    const global input_type* chroma =
        (tap & 1) != 0 && !SHARES_CHROMA ? displaced(even, start.odd_step, 1) : even;
    samples[channel] = CHROMA_PIXEL != 0 && channel != 0
                           ? sample_of(chroma_sample(chroma, channel - plane))
                           : pixel_sample(start.channel[0], row, channels[0].row_stride, tap, channel);
  }
}

// Asks the cache for a window's row.
INLINE void touch_frame_row(const frame_source* source, column_start start, index_t row) {
  const frame_channel* channels = source->channels;
  touch(start.channel[0] + row * channels[0].row_stride);
#pragma unroll
  for (int plane = 1; CHROMA_PIXEL != 0 && plane < (CHROMA_PAIR != 0 ? 2 : 3); ++plane)
    touch(start.channel[plane] + chroma_row((int)row) * channels[plane].row_stride);
}

#else

typedef int column_start;

INLINE void touch_frame_row(const frame_source* source, column_start start, index_t row) {}

INLINE column_start frame_column(const frame_source* source, index_t frame, index_t x) {
  return window_start((int)x);
}

INLINE void load_frame_tap(float* samples, const frame_source* source, column_start start, index_t row,
                           index_t tap, IMAGE_PARAMETERS) {
  frame_sample pixel[4];
  load_pixel(pixel, source->channels, 0, start + (int)tap, (int)row, IMAGES);
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) samples[channel] = sample_of(pixel[channel]);
}

#endif
