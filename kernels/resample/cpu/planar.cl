// Resampling on CPUs where features are planar, or few. A vector is neighbouring pixels of one channel.
// Interleaved channels are taken apart on their way into the stage, and put together again on their way out.
// See tiles.cl.
//
// CHANNELS      the input channels of a tile. The stage has a line for each
// FEATURES      its output features. They differ from CHANNELS for mixed colours, and for block tails
// INPUT_PIXEL   the input's stride along x: 1 for planes, 2 to 4 for interleaved channels, 0 for any other
// OUTPUT_PIXEL  the same for the output. If it is 2 to 4, it equals FEATURES
// FROM_FRAME    see source.h
// FRAME_PIXEL   for frames, the bytes in a pixel of the first plane
// CHROMA_PIXEL  the same for the subsampled planes, or 0 if there are none

#include "resample/cpu/planar_arguments.h"
#include "resample/cpu/planar_taps.cl"
#include "resample/cpu/tiles.cl"

// Lane i is element from[i] of the `count` vectors laid end to end. `from` is a constant.
INLINE floats shuffled(const floats* vectors, int count, ints from) {
  floats result = shuffle(vectors[0], VECTOR(as_uint)(from));
#pragma unroll
  for (int each = 1; each < count; ++each)
    result = from >= each * LANES ? shuffle(vectors[each], VECTOR(as_uint)(from)) : result;
  return result;
}

// Filters the span of `channels` channels that are interleaved in pixels of `pixel` elements, into as many
// lines. Both are constants; if `pixel` is 0, there is one channel, whose stride is `step`.
INLINE void filter_lines(local floats* lines, index_t pitch, int channels, int pixel, index_t step,
                         row_source from, const sampler* taps, const row_taps* along, span read) {
  const index_t loadable = loadable_end(from, along), width = LANES << from.row_shift;
  const int count = max(pixel, 1);
  for (index_t x = read.begin; x < read.end; x += width, lines += 1 << from.row_shift) {
    const index_t position = (x >> from.row_shift) * (pixel != 0 ? pixel : step);
    floats sums[4];
    if (pixel != 0 && position + pixel * LANES <= loadable) {
      filter_down(sums, count, from, taps, along, position, 0);
    } else {
      filter_down(sums, count, from, taps, along, position, pixel != 0 ? 1 : step);
    }
#pragma unroll
    for (int channel = 0; channel < channels; ++channel) {
      const floats own = shuffled(sums, count, lane_numbers() * count + channel);
      // A chroma sample serves two pixels.
#pragma unroll
      for (int part = 0; part <= from.row_shift; ++part)
        lines[channel * pitch + part] = shuffled(&own, 1, (lane_numbers() + part * LANES) >> from.row_shift);
    }
  }
}

#if FROM_FRAME

INLINE row_source channel_rows(const resample_source* source, int channel, index_t frame) {
  const frame_channel from = source->frame.channels[channel];
  return (row_source){.buffer = from.samples,
                      .size = from.size,
                      .origin = from.offset + frame * from.frame_stride,
                      .layer_stride = 0,
                      .row_stride = from.row_stride,
                      .row_shift = channel != 0};
}

INLINE void fill_lines(local floats* lines, index_t pitch, const resample_source* source, coordinate plane,
                       const sampler* taps, const row_taps* along, span read) {
  filter_lines(lines, pitch, CHROMA_PIXEL != 0 ? 1 : CHANNELS, FRAME_PIXEL, 0,
               channel_rows(source, 0, taps->frame), taps, along, read);
#pragma unroll
  for (int channel = 1; CHROMA_PIXEL != 0 && channel < 3; channel += CHROMA_PIXEL) {
    filter_lines(lines + channel * pitch, pitch, CHROMA_PIXEL, CHROMA_PIXEL, 0,
                 channel_rows(source, channel, taps->frame), taps, along, read);
  }
}

INLINE floats feature_of(const resample_source* source, const floats* channels, int feature, floats coverage,
                         float fill) {
  return channels[min(REVERSED ? max(2 - feature, 0) : feature, CHANNELS - 1)] + (1.0f - coverage) * fill;
}

#else

INLINE void fill_lines(local floats* lines, index_t pitch, const resample_source* source, coordinate plane,
                       const sampler* taps, const row_taps* along, span read) {
  const tensor_source* from = &source->tensor;
  const int together = INPUT_PIXEL > 1 ? CHANNELS : 1;
#pragma unroll
  for (int channel = 0; channel < CHANNELS; channel += together) {
    filter_lines(lines + channel * pitch, pitch, together, INPUT_PIXEL, from->view.strides.stride.x,
                 tensor_rows(from->elements, from->view, from->size, advanced(plane, AXIS_F, channel)), taps,
                 along, read);
  }
}

INLINE floats feature_of(const resample_source* source, const floats* channels, int feature, floats coverage,
                         float fill) {
  const floats own = channels[min(feature, CHANNELS - 1)];
  return !HAS_FILL ? own : coverage != 0.0f ? own : fill;
}

#endif

// `to` has the address of each feature at x = 0, or null where it is not stored.
INLINE void store_features(global output_type* const* to, view output, index_t x, const floats* values) {
#pragma unroll
  for (int each = 0; each < FEATURES; ++each) {
    if (OUTPUT_PIXEL > 1) {
      const ints element = lane_numbers() + each * LANES;
      const floats mixed = shuffled(values, FEATURES, element % FEATURES * LANES + element / FEATURES);
      store_output(to[0] + x * FEATURES + each * LANES, from_floats(mixed));
    } else if (FEATURES == 1 || to[each] != 0) {
      const output_vector results = from_floats(values[each]);
      if (OUTPUT_PIXEL == 1) store_output(to[each] + x, results);
      for (int lane = 0; OUTPUT_PIXEL == 0 && lane < LANES; ++lane)
        to[each][(x + lane) * output.strides.stride.x] = ((const output_type*)&results)[lane];
    }
  }
}

// What the pass along x needs to know of an output row.
typedef struct {
  const local floats* lines;
  index_t pitch;
  span read;
  float coverage;
  float4 fill;
} filtered_row;

// The features of the vector at `at`, before the epilogue.
INLINE void filter_features(floats* values, const resample_source* source, filtered_row row,
                            const local vector_taps* entry, coordinate at, bool is_unrolled) {
  const bool reads = !HAS_FILL || (row.coverage != 0.0f && entry->pieces != 0);
  floats channels[CHANNELS];
#pragma unroll
  for (int channel = 0; channel < CHANNELS; ++channel) {
    const local float* line = (const local float*)(row.lines + channel * row.pitch);
    channels[channel] = reads ? filter_across(line, row.read, entry, is_unrolled) : 0.0f;
  }
#pragma unroll
  for (int feature = 0; feature < FEATURES; ++feature) {
    values[feature] = feature_of(source, channels, feature, HAS_FILL ? row.coverage * entry->coverage : 1.0f,
                                 of_feature(row.fill, at.f + feature));
  }
}

INLINE void finish_row(const epilogue_state* fused, global output_type* output, view tensor,
                       const resample_source* source, filtered_row row, const local vector_taps* entry,
                       tile own, coordinate at) {
  global output_type* to[FEATURES];
#pragma unroll
  for (int feature = 0; feature < FEATURES; ++feature) {
    const bool is_stored = FEATURES == 1 || at.f + feature < tensor.stored.f;
    to[feature] = is_stored ? output + output_offset(tensor, advanced(at, AXIS_F, feature)) : 0;
  }
  for (index_t x = own.x; x < own.x_end; x += LANES, entry = next_entry(entry, row.read)) {
    at.x = vector_start(own, x);
    floats values[FEATURES];
    filter_features(values, source, row, entry, at, true);
#pragma unroll
    for (int feature = 0; feature < FEATURES; ++feature) {
      const coordinate first = advanced(at, AXIS_F, feature);
      values[feature] = is_live(tensor, first) ? with_epilogue(fused, values[feature], first, AXIS_X) : 0.0f;
    }
    store_features(to, tensor, at.x, values);
  }
}

// A row that does not fill a vector.
INLINE void finish_short_row(const epilogue_state* fused, global output_type* output, view tensor,
                             const resample_source* source, filtered_row row, const local vector_taps* entry,
                             coordinate at) {
  floats values[FEATURES];
  filter_features(values, source, row, entry, at, false);
#pragma unroll 1
  for (int feature = 0; feature < FEATURES && at.f < tensor.stored.f; ++feature, ++at.f) {
    const output_vector results = from_floats(
        with_partial_epilogue(fused, values[feature], is_live(tensor, at) ? tensor.extent.x : 0, at, AXIS_X));
    global output_type* to = output + output_offset(tensor, at);
#pragma unroll 1
    for (int lane = 0; lane < tensor.extent.x; ++lane)
      to[lane * tensor.strides.stride.x] = ((const output_type*)&results)[lane];
  }
}

KERNEL void resample_planar(resample_planar_arguments given, const epilogue_state* fused) {
  const resample_source source = given.source;
  const resample_tile_grid grid = given.grid;
  const tile own = find_tile(grid, given.output_view);
  // Only frames have a sampler for each item of the batch, and their tiles have one plane.
  const sampler taps = sampler_for(given.windows, plane_corner(grid, own.plane).b);
  filtered_row row = {.lines = given.stage,
                      .pitch = given.line_pitch,
                      .read = tabulate(given.entries, &taps, own, given.dots),
                      .fill = given.fill};

  for (index_t plane = own.plane; plane < own.plane_end; ++plane) {
    coordinate at = plane_corner(grid, plane);
    row_taps along = {window_at(&taps, AXIS_Z, at.z, 0)};
    int picked_row = -1;  // Nearest needs no new lines for a row that it repeats.
    for (at.y = own.y; at.y < own.y_end; ++at.y) {
      move_to_row(&along, &taps, grid, at.y);
      row.coverage = along.layers.coverage * along.rows.coverage;
      if (row.coverage != 0.0f && along.rows.first != picked_row) {
        fill_lines(given.stage, given.line_pitch, &source, at, &taps, &along, row.read);
        if (TAPS == 1 && !HAS_FILL) picked_row = along.rows.first;
      }
      if (own.x_end >= LANES) {
        finish_row(fused, given.output, given.output_view, &source, row, given.entries, own, at);
      } else {
        finish_short_row(fused, given.output, given.output_view, &source, row, given.entries, at);
      }
    }
  }
}
