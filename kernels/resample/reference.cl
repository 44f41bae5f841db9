// Resampling for every layout: one item for each stored position of the output.
//
// PICKS       the mode is nearest
// FROM_FRAME  see source.h

#include "common/transfer.cl"
#include "resample/exact_fill.cl"
#include "resample/reference_arguments.h"
#include "resample/samples.cl"

#if FROM_FRAME

#include "resample/colours.cl"

INLINE float channel_sample(const frame_source* source, int channel, index_t frame, index_t y, index_t x) {
  const frame_channel from = source->channels[channel];
  const int shift = channel == 0 ? 0 : (int)source->subsampled;
  const global uchar* row =
      from.samples + (from.offset + frame * from.frame_stride + (y >> shift) * from.row_stride);
  return sample_of(row[(x >> shift) * from.pixel_stride]);
}

INLINE output_type resampled(const resample_source* source, const sampler* taps, window z, window y, window x,
                             float fill, const epilogue_state* fused, coordinate at) {
  float channels[3] = {0.0f}, carried_rows[3] = {0.0f};
  for (index_t row = 0; row < y.taps; ++row) {
    float sums[3] = {0.0f}, carried[3] = {0.0f};
    for (index_t column = 0; column < x.taps; ++column) {
      const float weight = weight_of(taps, x, column) * FIRST_PASS_SCALE;
#pragma unroll
      for (int channel = 0; channel < 3; ++channel) {
        sums[channel] +=
            weight * channel_sample(&source->frame, channel, taps->frame, y.first + row, x.first + column);
      }
      carry_at(column, carried, sums, 3);
    }
    add_carried(carried, sums, 3);
#pragma unroll
    for (int channel = 0; channel < 3; ++channel)
      channels[channel] += weight_of(taps, y, row) * SECOND_PASS_SCALE * sums[channel];
    carry_at(row, carried_rows, channels, 3);
  }
  add_carried(carried_rows, channels, 3);
  const float colour = mixed_colour(source->frame.colours, source->frame.subsampled, channels, at.f,
                                    x.coverage * y.coverage, fill);
  return output_from_float(epilogue(fused, colour, at));
}

#else

#include "resample/tap_by_tap.cl"

INLINE output_type resampled(const resample_source* source, const sampler* taps, window z, window y, window x,
                             float fill, const epilogue_state* fused, coordinate at) {
  const tensor_source* tensor = &source->tensor;
  if (PICKS) {
    const bool is_pad = reads_pad(taps, z) || reads_pad(taps, y) || reads_pad(taps, x);
    return transfer(fused, is_pad ? 0 : element_at(tensor, at, z.first, y.first, x.first), 0, at);
  }
  return output_from_float(epilogue(fused, sum_tap_by_tap(tensor, taps, z, y, x, 0, at), at));
}

#endif

KERNEL void resample_reference(resample_reference_arguments given, const epilogue_state* fused) {
  const resample_source source = given.source;
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(given.output_view, at)) {
    const sampler taps = sampler_for(given.windows, at.b);
    const window z = window_at(&taps, AXIS_Z, at.z, 0), y = window_at(&taps, AXIS_Y, at.y, 0),
                 x = window_at(&taps, AXIS_X, at.x, 0);
    result = !FROM_FRAME && z.coverage * y.coverage * x.coverage == 0.0f
                 ? filled_element(fused, given.fill, given.exact_fill, at)
                 : resampled(&source, &taps, z, y, x, of_feature(given.fill, at.f), fused, at);
  }
  given.output[output_offset(given.output_view, at)] = result;
}
