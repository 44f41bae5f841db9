// What all resample kernels share: how an element enters a sum, and how a sum becomes an element.
//
// HAS_FILL           some outputs may be the fill value or, with nearest, a zero of the operator's pads
// BOUNDED            results are averages of elements of the output's own 8-bit type, so need no clamp
// SUBNORMAL_SAMPLES  the input is u8 or u16, and the device multiplies subnormal floats at full speed
// MIXES_COLOURS, BYTE_RESULTS, BYTE_PASSES  see bytes.cl
// PTX                see vendor/nvidia.cl
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/steps.cl"
#include "common/sums.cl"
#include "resample/bytes.cl"
#include "resample/windows/sampler.cl"
#include "vendor/nvidia.cl"

// SUBNORMAL_SAMPLES saves the conversion to float: read as a float, the bits of an integer n mean n * 2^-149.
// The weights of the two passes are scaled to make up for that. The first scale is large enough to make the
// products normal numbers, so no digit is lost.
//
// Mixed colours are normal numbers. Unless they are bytes, they come divided by 255.
#define HAS_TINY_SAMPLES (SUBNORMAL_SAMPLES && !MIXES_COLOURS)
#define FIRST_PASS_SCALE (HAS_TINY_SAMPLES ? 0x1p120f : MIXES_COLOURS && !BYTE_RESULTS ? 255.0f : 1.0f)
#define SECOND_PASS_SCALE (HAS_TINY_SAMPLES && !BYTE_PASSES ? 0x1p29f : 1.0f)

INLINE float sample_of(input_type element) {
  return SUBNORMAL_SAMPLES ? as_float((uint)element) : input_to_float(element);
}

// A tap whose weight is 0 must add nothing, but 0 times infinity is NaN. Integers need no such test.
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

// One of `length` adjacent bytes that lie `row` rows below `start`, as a sample. It is cut out of the aligned
// words around them, so rows must be whole words apart. On a GPU, a few wide loads beat many narrow ones.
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

// What the second pass takes for a sum of the first, whose weights add up to `coverage`. The fill value makes
// up the rest, which happens where a crop reaches outside its frame.
INLINE float passed_on(float sum, float coverage, float fill) {
  if (!BYTE_PASSES) return sum;
  const float value = HAS_TINY_SAMPLES ? sum * 0x1p29f : sum;
  return between_passes(HAS_FILL ? value + (1.0f - coverage) * fill : value);
}

// What the epilogue takes for a sum of the second pass. `first` and `second` are the coverages of the passes.
// Only for frames can those be other than 0 and 1: `blends` says so, and is a constant.
INLINE float finished(float sum, float first, float second, float fill, bool blends) {
  if (!HAS_FILL) return byte_result(sum);
  const float coverage = BYTE_PASSES ? second : first * second;
  const float value = byte_result(blends && coverage != 1.0f ? sum + (1.0f - coverage) * fill : sum);
  return first * second == 0.0f ? fill : value;
}

// Nearest reads a zero of the operator's pads where its one weight is 0.
INLINE bool reads_pad(const sampler* taps, window from) {
  return HAS_FILL && fixed_weight(taps, from, 0) == 0.0f;
}

INLINE output_type result_of(float value) {
  if (BOUNDED) return (output_type)as_int(value + ROUNDING_BIAS);
  return output_bytes == 1 && !output_is_boolean ? (output_type)nearest_byte(value, (output_type)-1 < 0)
                                                 : output_from_float(value);
}

// True unless the output's layout has block tails and `at` is in one.
INLINE bool is_live(view output, coordinate at) {
  return OUTPUT_INNER_BLOCK == 1 || (at.b < output.extent.b && at.f < output.extent.f);
}
