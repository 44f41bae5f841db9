// How resample_interpolate reads a tensor. frame_columns.cl offers the same for frames.
//
// CUTS_WORDS  8-bit pixels of three features are cut out of the words around them
// TAPS        see interpolate.cl
#pragma once

#include "resample/gpu/cells.cl"
#include "resample/source.h"

// The buffer that groups read ahead in, and whether that brings in all that a cell needs.
INLINE const global input_type* streamed_buffer(const resample_source* source) {
  return source->tensor.elements;
}
#define READS_ONE_STREAM (INPUT_RANK == 4)

// Where the window of a column starts, at z = y = 0.
typedef const global input_type* column_start;

INLINE column_start start_of(const resample_source* source, const cell* own, int column, index_t frame,
                             index_t x) {
  const tensor_source* from = &source->tensor;
  return from->elements + (lane_origin(own, lane_of(column, 0), from->view) + x * x_stride(from->view));
}

// One tap of each lane of a column. An input with fewer rows than taps repeats its last.
INLINE void load_samples(float* samples, const resample_source* source, index_t z, index_t y,
                         column_start start, index_t tap) {
  const tensor_source* from = &source->tensor;
  const int row = min((int)y, (int)from->view.extent.y - 1);
  const index_t stride = y_stride(from->view);
  const index_t layer = z * z_stride(from->view);
  input_type run[COLUMN_LANES];
  input_load_run(run, start + (layer + row * stride) + tap * x_stride(from->view), COLUMN_LANES,
                 RUN_FORM == ALONG_CHANNELS ? WIDTH : 1);
#pragma unroll
  for (int member = 0; member < COLUMN_LANES; ++member) {
    samples[member] = CUTS_WORDS ? byte_among(start + layer, row, stride, 3 * TAPS, 3 * tap + member)
                                 : sample_of(run[member]);
  }
}

INLINE void touch_row(const resample_source* source, index_t z, index_t y, column_start start) {
  touch(start + (z * z_stride(source->tensor.view) + y * y_stride(source->tensor.view)));
}
