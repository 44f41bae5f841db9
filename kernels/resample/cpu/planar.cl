// Resampling on CPUs where features are planar, or few. A vector is neighbouring pixels of one channel.
// Interleaved channels are taken apart on their way into the stage, and put together again on their way out.
// See tiles.cl.
//
// CHANNELS                the channels of a tile, after colours are mixed. The stage has a line for each
// INPUT_PIXEL             the input's stride along x: 1 for planes, 2 to 4 for pixels, 0 for any other
// FEATURES, OUTPUT_PIXEL  see features.cl
// FROM_FRAME              see source.h
// BYTE_PASSES             see ../bytes.cl. The framework must filter along y first, as this kernel does

#include "resample/cpu/features.cl"
#include "resample/cpu/levels.cl"
#include "resample/cpu/planar_arguments.h"
#include "resample/cpu/planar_taps.cl"

// Filters the span of `channels` channels that are interleaved in pixels of `pixel` elements, into as many
// lines. Both are constants; if `pixel` is 0, there is one channel, whose stride is `step`.
INLINE void filter_lines(local floats* lines, index_t pitch, int channels, int pixel, index_t step,
                         row_source from, const sampler* taps, const row_taps* along, span read) {
  const index_t loadable = loadable_end(from, along);
  const int count = max(pixel, 1);
  for (index_t x = read.begin; x < read.end; x += LANES, ++lines) {
    const index_t position = x * (pixel != 0 ? pixel : step);
    floats sums[4];
    if (pixel != 0 && position + pixel * LANES <= loadable) {
      filter_down(sums, count, from, taps, along, position, 0);
    } else {
      filter_down(sums, count, from, taps, along, position, pixel != 0 ? 1 : step);
    }
#pragma unroll
    for (int channel = 0; channel < channels; ++channel)
      lines[channel * pitch] = channel_of(sums, count, channel);
  }
}

#if MIXES_COLOURS
#include "resample/cpu/planar_colours.cl"
#endif

INLINE void fill_lines(local floats* lines, index_t pitch, const resample_source* source, coordinate plane,
                       const sampler* taps, const row_taps* along, span read) {
#if MIXES_COLOURS
  filter_colours(lines, pitch, &source->frame, taps, along, read.begin, read.end);
#elif FROM_FRAME
  const frame_channel* first = source->frame.channels;
  const row_source from = {.buffer = first->samples,
                           .size = first->size,
                           .origin = first->offset + taps->frame * first->frame_stride,
                           .row_stride = first->row_stride};
  filter_lines(lines, pitch, CHANNELS, FRAME_PIXEL, 0, from, taps, along, read);
#else
  const tensor_source* from = &source->tensor;
  const int together = INPUT_PIXEL > 1 ? CHANNELS : 1;
#pragma unroll
  for (int channel = 0; channel < CHANNELS; channel += together) {
    filter_lines(lines + channel * pitch, pitch, together, INPUT_PIXEL, from->view.strides.stride.x,
                 tensor_rows(from->elements, from->view, from->size, advanced(plane, AXIS_F, channel)), taps,
                 along, read);
  }
#endif
}

// The line of a feature. Block tails, and the colours of a grey frame, share one.
INLINE int line_of(int feature) {
#if FROM_FRAME
  if (REVERSED) return max(2 - feature, 0);
#endif
  return min(feature, CHANNELS - 1);
}

// What the pass along x needs to know of an output row.
typedef struct {
  local floats* lines;
  index_t pitch;
  span read;
  float coverage;
  float4 fill;
} filtered_row;

// Makes the lines what the framework has between its passes. Only a crop of a frame blends with the fill
// value.
INLINE void round_lines(filtered_row row) {
#pragma unroll
  for (int feature = 0; feature < CHANNELS; ++feature) {
    local floats* line = row.lines + line_of(feature) * row.pitch;
    const floats filled = HAS_FILL ? fill_share(row.coverage, of_feature(row.fill, feature)) : 0.0f;
    for (index_t x = row.read.begin; x < row.read.end; x += LANES, ++line)
      *line = levels_between_passes(HAS_FILL ? *line + filled : *line);
  }
}

// The features of the vector at `at`, before the epilogue. See `finished`.
INLINE void filter_features(floats* values, filtered_row row, const local vector_taps* entry, coordinate at,
                            bool is_unrolled) {
  if (HAS_FILL && (row.coverage == 0.0f || entry->pieces == 0)) {
#pragma unroll
    for (int feature = 0; feature < FEATURES; ++feature)
      values[feature] = of_feature(row.fill, at.f + feature);
    return;
  }
  floats channels[CHANNELS];
  filter_across(channels, row.lines, row.pitch, row.read, entry, is_unrolled);
#pragma unroll
  for (int feature = 0; feature < FEATURES; ++feature) {
    values[feature] = channels[line_of(feature)];
    if (!HAS_FILL || (row.coverage == 1.0f && entry->is_covered)) {
      values[feature] = byte_results(values[feature]);
      continue;
    }
    const floats sums = values[feature], coverage = row.coverage * entry->coverage;
    const float fill = of_feature(row.fill, at.f + feature);
    const floats results =
        byte_results(FROM_FRAME ? sums + fill_share(BYTE_PASSES ? entry->coverage : coverage, fill) : sums);
    values[feature] = coverage != 0.0f ? results : fill;
  }
}

INLINE void finish_row(const epilogue_state* fused, global output_type* output, view tensor, filtered_row row,
                       const local vector_taps* entry, tile own, coordinate at) {
  if (own.x_end < LANES) {
    floats values[FEATURES];
    filter_features(values, row, entry, at, false);
    return store_few_features(fused, output, tensor, values, own.x_end, at);
  }
  const output_row to = output_row_at(output, tensor, at);
  for (index_t x = own.x; x < own.x_end; x += LANES, entry = next_entry(entry, row.read)) {
    floats features[FEATURES];
    at.x = vector_start(own, x);
    filter_features(features, row, entry, at, true);
    store_features(fused, &to, tensor, features, at);
  }
}

KERNEL void resample_planar(resample_planar_arguments given, const epilogue_state* fused, index_t task) {
  const resample_source source = given.source;
  const resample_tile_grid grid = given.grid;
  const tile own = find_tile(grid, given.output_view, task);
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
        if (BYTE_PASSES) round_lines(row);
        if (TAPS == 1 && !HAS_FILL) picked_row = along.rows.first;
      }
      finish_row(fused, given.output, given.output_view, row, given.entries, own, at);
    }
  }
}
