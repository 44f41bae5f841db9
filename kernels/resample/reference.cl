// Resampling for every layout: one item for each stored position of the output.

#if FROM_FRAME

INLINE output_type resampled(const pixel_source* source, const sampler* taps, window z, window y, window x,
                             float fill, const epilogue_state* fused, coordinate at) {
  float channels[3] = {0.0f}, carried_rows[3] = {0.0f};
  for (index_t row = 0; row < y.taps; ++row) {
    float sums[3] = {0.0f}, carried[3] = {0.0f};
    for (index_t column = 0; column < x.taps; ++column) {
      const float weight = weight_of(taps, x, column) * FIRST_PASS_SCALE;
#pragma unroll
      for (int channel = 0; channel < 3; ++channel) {
        sums[channel] +=
            weight * channel_sample(source, channel, taps->frame, y.first + row, x.first + column);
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
  return output_from_float(epilogue(
      fused, mixed_colour(source, source->planes.subsampled, channels, at.f, x.coverage * y.coverage, fill),
      at));
}

#else

#define SOURCE_PARAMETERS const global input_type *restrict input, view input_view
#define SOURCE \
  { input, input_view }

typedef struct {
  const global input_type* input;
  view tensor;
} pixel_source;

INLINE input_type element_at(const pixel_source* source, coordinate at, index_t z, index_t y, index_t x) {
  return source->input[input_offset(source->tensor, (coordinate){at.b, at.f, 0, z, y, x})];
}

INLINE output_type resampled(const pixel_source* source, const sampler* taps, window z, window y, window x,
                             float fill, const epilogue_state* fused, coordinate at) {
  if (PICKS) {
    const bool is_pad = reads_pad(taps, z) || reads_pad(taps, y) || reads_pad(taps, x);
    return transfer(fused, is_pad ? 0 : element_at(source, at, z.first, y.first, x.first), 0, at);
  }
  float value = 0.0f, carried_rows = 0.0f;
  for (index_t layer = 0; layer < z.taps; ++layer) {
    for (index_t row = 0; row < y.taps; ++row) {
      float sum = 0.0f, carried = 0.0f;
      for (index_t column = 0; column < x.taps; ++column) {
        const input_type element = element_at(source, at, z.first + layer, y.first + row, x.first + column);
        sum = with_tap(sum, weight_of(taps, x, column), input_to_float(element));
        carry_at(column, &carried, &sum, 1);
      }
      add_carried(&carried, &sum, 1);
      value = with_tap(value, weight_of(taps, z, layer) * weight_of(taps, y, row), sum);
      carry_at(row, &carried_rows, &value, 1);
    }
  }
  add_carried(&carried_rows, &value, 1);
  return output_from_float(epilogue(fused, value, at));
}

#endif

KERNEL void resample_reference(SOURCE_PARAMETERS, global output_type* restrict output, view output_view,
                               SAMPLER_PARAMETERS, float4 fill, integer_fill exact_fill,
                               const epilogue_state* fused) {
  const pixel_source source = SOURCE;
  coordinate at;
  if (!output_stored_position(output_view, item_index(), &at)) return;

  output_type result = 0;
  if (is_element(output_view, at)) {
    const sampler taps = SAMPLER_FOR(at.b);
    const window z = window_at(&taps, AXIS_Z, at.z, 0), y = window_at(&taps, AXIS_Y, at.y, 0),
                 x = window_at(&taps, AXIS_X, at.x, 0);
    result = !FROM_FRAME && z.coverage * y.coverage * x.coverage == 0.0f
                 ? picked_fill(fused, fill, exact_fill, at)
                 : resampled(&source, &taps, z, y, x, of_feature(fill, at.f), fused, at);
  }
  output[output_offset(output_view, at)] = result;
}
