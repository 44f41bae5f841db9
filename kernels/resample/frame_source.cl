// Where the resample kernels take their samples from: the three channels of a camera's frame.
//
// Colour conversion is linear, so it is done once for each output pixel, after filtering, rather than for
// each tap. A subsampled channel serves each of the 2x2 pixels that it covers, as OpenCV has it.
//
// Channels come in the order in which they lie in memory. The tuned kernels also know these:
// FRAME_PIXEL   the bytes in a pixel of the first plane
// CHROMA_PIXEL  the same for the subsampled planes, or 0 if there are none

typedef struct {
  index_t offset, frame_stride, row_stride, pixel_stride;
} channel_plane;

typedef struct {
  channel_plane plane[3];
  index_t subsampled, last_row;
} frame_planes;

// For each feature: the factors of the three channels, and an offset.
typedef struct {
  float row[3][4];
} colour_matrix;

#define SOURCE_PARAMETERS                                                       \
  const global uchar *restrict channel0, const global uchar *restrict channel1, \
      const global uchar *restrict channel2, frame_planes planes, colour_matrix colours
#define FIRST_SOURCE channel0
#define READS_ONE_STREAM (CHROMA_PIXEL == 0)
#define SOURCE \
  { {channel0, channel1, channel2}, planes, colours }

typedef struct {
  const global uchar* channel[3];
  frame_planes planes;
  colour_matrix colours;
} pixel_source;

INLINE float channel_sample(const pixel_source* source, int channel, index_t frame, index_t y, index_t x) {
  const channel_plane plane = source->planes.plane[channel];
  const int shift = channel == 0 ? 0 : (int)source->planes.subsampled;
  const global uchar* row = source->channel[channel] +
                            (plane.offset + frame * plane.frame_stride + (y >> shift) * plane.row_stride);
  return sample_of(row[(x >> shift) * plane.pixel_stride]);
}

// `channels` are sums of weights that add up to `coverage`. YUV can name colours that RGB lacks; they are
// clipped.
INLINE float mixed_colour(const pixel_source* source, bool is_yuv, const float* channels, index_t feature,
                          float coverage, float fill) {
  float factor[4];
#pragma unroll
  for (int each = 0; each < 4; ++each) {
    factor[each] = feature == 0   ? source->colours.row[0][each]
                   : feature == 1 ? source->colours.row[1][each]
                                  : source->colours.row[2][each];
  }
  float value = factor[3] * coverage;
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) value += factor[channel] * channels[channel];
  if (coverage == 1.0f) return is_yuv ? clamp(value, 0.0f, 255.0f) : value;
  value += (1.0f - coverage) * fill;
  return is_yuv ? clamp(value, fmin(fill, 0.0f), fmax(fill, 255.0f)) : value;
}

// The interface of tensor_source.cl. A column is the three features of one pixel.
#ifdef RUN_FORM

// Where a window starts in the first row. Constant strides make its taps offsets from these addresses.
typedef struct {
  const global uchar* channel[3];
  int odd_step;  // From the chroma sample of an even tap to that of the next tap.
} column_start;

INLINE column_start start_of(const pixel_source* source, const cell* own, int column, index_t frame,
                             index_t x) {
  column_start start = {.odd_step = (int)(x & 1) * CHROMA_PIXEL};
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const channel_plane plane = source->planes.plane[channel];
    const index_t in_row = channel == 0 ? x * FRAME_PIXEL : (x >> 1) * CHROMA_PIXEL;
    start.channel[channel] = source->channel[channel] + (plane.offset + frame * plane.frame_stride + in_row);
  }
  return start;
}

INLINE float pixel_sample(const global uchar* start, index_t row, index_t stride, index_t tap, int channel) {
  if (CUTS_WORDS && FRAME_PIXEL == 3) return byte_among(start, row, stride, 3 * TAPS, 3 * tap + channel);
  const global uchar* pixel = start + row * stride + tap * FRAME_PIXEL;
  return sample_of(CUTS_WORDS && FRAME_PIXEL == 4 ? (uchar)(*(const global uint*)pixel >> 8 * channel)
                                                  : pixel[min(channel, FRAME_PIXEL - 1)]);
}

INLINE uchar chroma_byte(const global uchar* pair, int position) {
  return CUTS_WORDS && CHROMA_PIXEL == 2 ? (uchar)(*(const global ushort*)pair >> 8 * position)
                                         : pair[position];
}

INLINE void load_samples(float* samples, const pixel_source* source, index_t z, index_t y, column_start start,
                         index_t tap) {
  const channel_plane* planes = source->planes.plane;
  const index_t row = min(y, source->planes.last_row);
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const int plane = CHROMA_PIXEL == 2 ? min(channel, 1) : channel;
    const global uchar* chroma = start.channel[plane] + (tap & 1) * start.odd_step +
                                 (row >> 1) * planes[plane].row_stride + (tap >> 1) * CHROMA_PIXEL;
    samples[channel] = CHROMA_PIXEL != 0 && channel != 0
                           ? sample_of(chroma_byte(chroma, channel - plane))
                           : pixel_sample(start.channel[0], row, planes[0].row_stride, tap, channel);
  }
}

INLINE void touch_row(const pixel_source* source, index_t z, index_t y, column_start start) {
  const channel_plane* planes = source->planes.plane;
  touch(start.channel[0] + y * planes[0].row_stride);
#pragma unroll
  for (int plane = 1; CHROMA_PIXEL != 0 && plane < 3; plane += CHROMA_PIXEL)
    touch(start.channel[plane] + (y >> 1) * planes[plane].row_stride);
}

INLINE float finished(const pixel_source* source, const float* filtered, int member, float coverage,
                      float fill) {
  return mixed_colour(source, CHROMA_PIXEL != 0, filtered, member, coverage, fill);
}

#endif
