// What all resample kernels share: how an element enters a sum, and how the fill value joins the result.

// With SUBNORMAL_SAMPLES the bits of a small unsigned integer are used as a float without any conversion:
// they mean the integer times 2^-149. Scaling the weights of the first pass brings the products back among
// the normal numbers, exactly, and scaling those of the second restores the size.
#define FIRST_PASS_SCALE (SUBNORMAL_SAMPLES ? 0x1p120f : 1.0f)
#define SECOND_PASS_SCALE (SUBNORMAL_SAMPLES ? 0x1p29f : 1.0f)

INLINE float sample_of(input_type element) {
  return SUBNORMAL_SAMPLES ? as_float((uint)element) : input_to_float(element);
}

// A tap whose weight is 0 contributes nothing, but 0 times infinity is NaN. Integers are finite, and need no
// test.
INLINE float with_tap(float sum, float weight, float sample) {
  const float more = sum + weight * sample;
  return input_is_float && weight == 0.0f ? sum : more;
}

// The element `count` steps of `stride` further on. Neither is negative, and `count` is below 2^28.
// With PTX, `stride` is below 2^32.
INLINE const global input_type* displaced(const global input_type* start, index_t count, index_t stride) {
#if PTX
  return (const global input_type*)displaced_address(start, (uint)count * input_bytes, (uint)stride);
#else
  return start + count * stride;
#endif
}

// As a sample, a byte of the `length` that lie `row` rows below `start`, cut out of the aligned words that
// hold them. Rows are whole words apart. A load costs a GPU a cycle for each cache line that its items span,
// so a few words beat many bytes.
INLINE float byte_among(const global input_type* start, index_t row, index_t stride, int length,
                        int position) {
  const uint skipped = (uint)(size_t)start & 3;
  const global uint* words = (const global uint*)displaced(start - skipped, row, stride) + position / 4;
  const bool is_last = position / 4 == (length - 1) / 4;
  const uint low = words[0], high = !is_last || skipped + (length - 1) % 4 > 3 ? words[1] : 0;
  const uint word = (uint)(upsample(high, low) >> 8 * skipped);
  const uint byte = byte_of(word, position % 4);
  return SUBNORMAL_SAMPLES ? as_float(byte) : input_to_float((input_type)byte);
}

// A tensor's outputs are filled wholly or not at all; only a frame's blend with the fill value.
INLINE float filled(float value, float coverage, float fill) {
  return HAS_FILL && coverage == 0.0f ? fill : value;
}

// Nearest reads a zero of the operator's pads where its one weight is 0.
INLINE bool reads_pad(const sampler* taps, window from) {
  return HAS_FILL && fixed_weight(taps, from, 0) == 0.0f;
}

// With BOUNDED, every result lies between two elements of the output's own small integer type, and needs no
// clamp.
INLINE output_type result_of(float value) {
  return BOUNDED ? (output_type)as_int(value + ROUNDING_BIAS) : output_from_float(value);
}

// True unless the output's layout has block tails and `at` is in one.
INLINE bool is_live(view output, coordinate at) {
  return OUTPUT_INNER_BLOCK == 1 || (at.b < output.extent.b && at.f < output.extent.f);
}
