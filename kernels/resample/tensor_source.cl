// Where columns.cl takes its samples from: a tensor. frame_source.cl has the same interface.

#define SOURCE_PARAMETERS const global input_type *restrict input, view input_view
#define FIRST_SOURCE input
#define READS_ONE_STREAM (INPUT_RANK == 4)
#define SOURCE \
  { input, input_view }

typedef struct {
  const global input_type* input;
  view tensor;
} pixel_source;

// What `load_samples` needs to know of a column whose window starts at `x`.
typedef const global input_type* column_start;

INLINE column_start start_of(const pixel_source* source, const cell* own, int column, index_t frame,
                             index_t x) {
  return source->input +
         (lane_origin(own, lane_of(column, 0), source->tensor) + x * x_stride(source->tensor));
}

INLINE void load_samples(float* samples, const pixel_source* source, index_t z, index_t y, column_start start,
                         index_t tap) {
  const int row = min((int)y, (int)source->tensor.extent.y - 1);
  const index_t stride = y_stride(source->tensor);
  const index_t layer = z * z_stride(source->tensor);
  input_type run[COLUMN_LANES];
  input_load_run(run, start + (layer + row * stride) + tap * x_stride(source->tensor), COLUMN_LANES,
                 RUN_FORM == ALONG_CHANNELS ? WIDTH : 1);
#pragma unroll
  for (int member = 0; member < COLUMN_LANES; ++member) {
    samples[member] = CUTS_WORDS ? byte_among(start + layer, row, stride, 3 * TAPS, 3 * tap + member)
                                 : sample_of(run[member]);
  }
}

INLINE void touch_row(const pixel_source* source, index_t z, index_t y, column_start start) {
  touch(start + (z * z_stride(source->tensor) + y * y_stride(source->tensor)));
}

// An output value, from the filtered samples of its column.
INLINE float finished(const pixel_source* source, const float* filtered, int member, float coverage,
                      float fill) {
  return filled(filtered[member], coverage, fill);
}
