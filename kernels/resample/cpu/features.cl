// The end of the kernels whose vectors run along x: from a vector for each feature to the output.
//
// FEATURES      the output features of a tile: one, or all that are stored, block tails included
// OUTPUT_PIXEL  the output's stride along x: 1 for planes, FEATURES for packed pixels, 0 for any other
#pragma once

#include "resample/cpu/tiles.cl"

// Lane i is element from[i] of the `count` vectors laid end to end. `from` is a constant.
INLINE floats shuffled(const floats* vectors, int count, ints from) {
  // `shuffle` should ignore the higher bits, but Intel's compiler can then give zeros.
  const VECTOR(uint) lanes = VECTOR(as_uint)(from) % LANES;
  floats result = shuffle(vectors[0], lanes);
#pragma unroll
  for (int each = 1; each < count; ++each)
    result = from >= each * LANES ? shuffle(vectors[each], lanes) : result;
  return result;
}

// One channel of `count` vectors that hold pixels of `count` channels.
INLINE floats channel_of(const floats* vectors, int count, int channel) {
  return shuffled(vectors, count, lane_numbers() * count + channel);
}

// Where each feature of an output row begins.
typedef struct {
  global output_type* features[FEATURES];
} output_row;

INLINE output_row output_row_at(global output_type* output, view tensor, coordinate at) {
  output_row row;
#pragma unroll
  for (int feature = 0; feature < FEATURES; ++feature)
    row.features[feature] = output + output_offset(tensor, advanced(at, AXIS_F, feature));
  return row;
}

// Applies the epilogue to `values`, and stores them from `at` on.
INLINE void store_features(const epilogue_state* fused, const output_row* row, view tensor, floats* values,
                           coordinate at) {
#pragma unroll
  for (int each = 0; each < FEATURES; ++each) {
    const coordinate first = advanced(at, AXIS_F, each);
    values[each] = is_live(tensor, first) ? with_epilogue(fused, values[each], first, AXIS_X) : 0.0f;
  }
  global output_type* const* to = row->features;
#pragma unroll
  for (int each = 0; each < FEATURES; ++each) {
    if (OUTPUT_PIXEL > 1) {
      const ints element = lane_numbers() + each * LANES;
      const floats mixed = shuffled(values, FEATURES, element % FEATURES * LANES + element / FEATURES);
      store_output(to[0] + at.x * FEATURES + each * LANES, from_floats(mixed));
    } else {
      const output_vector results = from_floats(values[each]);
      if (OUTPUT_PIXEL == 1) store_output(to[each] + at.x, results);
      for (int lane = 0; OUTPUT_PIXEL == 0 && lane < LANES; ++lane)
        to[each][(at.x + lane) * tensor.strides.stride.x] = ((const output_type*)&results)[lane];
    }
  }
}

// The same for the first `pixels` lanes only.
INLINE void store_few_features(const epilogue_state* fused, global output_type* output, view tensor,
                               const floats* values, index_t pixels, coordinate at) {
#pragma unroll 1
  for (int feature = 0; feature < FEATURES; ++feature, ++at.f) {
    const output_vector results = from_floats(
        with_partial_epilogue(fused, values[feature], is_live(tensor, at) ? pixels : 0, at, AXIS_X));
    global output_type* to = output + output_offset(tensor, at);
#pragma unroll 1
    for (int lane = 0; lane < pixels; ++lane)
      to[lane * tensor.strides.stride.x] = ((const output_type*)&results)[lane];
  }
}
