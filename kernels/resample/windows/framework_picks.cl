// The pixel that a framework's nearest mode picks, as `axis_filter::pick` finds it on the host.
//
// Near a tie between two pixels, the pick depends on the framework's rounding errors in f32 or f64. A device
// need not have f64, so those are reproduced with integers.
//
// LIKE  the host's `arithmetic`
#pragma once

#include "resample/windows/weights.cl"

enum { EXACT, OPENCV, PILLOW, TORCH };

// The number `digits` / 2^`point`.
typedef struct {
  long digits;
  int point;
} real;

INLINE long whole_part(long digits, int point) { return digits >> min(point, 63); }

// A sticky bit. With it in the last place, a number whose low bits were cut off rounds as the whole would.
INLINE long has_bits_below(long digits, int bits) { return (digits & ((1L << bits) - 1)) != 0; }

INLINE long halved(long digits) { return digits >> 1 | has_bits_below(digits, 1); }

// The f64 quotient of positive numbers up to 2^53. Its digits are from 2^52 to 2^53.
INLINE real divided(long number, long divisor) {
  real made = {number / divisor, 0};
  long left = number % divisor;
  while (made.digits < 1L << 60) {
    const int bits = (int)min(clz(divisor) - 1, clz(made.digits) - 3);
    made = (real){made.digits << bits | (left << bits) / divisor, made.point + bits};
    left = (left << bits) % divisor;
  }
  return (real){to_bits(made.digits | (left != 0), 53) >> 8, made.point - 8};
}

// Multiplies by the reciprocal of the scale, in f64.
INLINE long opencv_pick(long length, long resized, long position) {
  const real scale = divided(resized, length), ratio = divided(1, scale.digits);
  const int cut = max(56 - (int)clz(position), 0);
  const long high = ratio.digits >> cut, low = ratio.digits - (high << cut);
  const long product = (high * position + (low * position >> cut)) | has_bits_below(low * position, cut);
  return whole_part(to_bits(product, 53), ratio.point - scale.point - cut);
}

// Pillow begins half the ratio after the `start`, and adds the ratio once for each position, in f64. While
// the sum stays between two powers of two, each rounded addition soon gains the same amount, so those are
// done in one step. The sum keeps three bits below its 53. `start` counts 2^-16 of a pixel, and is not
// negative.
INLINE long pillow_pick(long start, real ratio, long position) {
  const long top = 1L << 56;
  long sum = ratio.digits << 3, step = ratio.digits << 4;
  int point = ratio.point + 4;
  for (; start != 0 && point - 16 > clz(start) - 8; --point) sum = halved(sum), step = halved(step);
  for (sum += start << (point - 16);; sum += step, --position) {
    for (sum = to_bits(sum, 53); sum >= top; --point) sum >>= 1, step = halved(step);
    const long next = to_bits(sum + step, 53), gain = next - sum;
    if (to_bits(next + step, 53) - next == gain) {
      const long count = clamp((top - 16 - sum) / max(gain, 1L), 0L, position);
      sum += count * gain, position -= count;
    }
    if (position == 0) return whole_part(sum, point);
  }
}

// Multiplies `halves` of a position by the ratio, in f32. For a large output, "nearest-exact" also takes half
// a pixel off, rounds, and adds it again.
INLINE long torch_pick(long length, long resized, long halves, bool is_small) {
  const real ratio = divided(length, resized);
  const int point = ratio.point - 28;
  const long one_half = 1L << (point - 1), product = (to_bits(ratio.digits, 24) >> 29) * halves;
  const bool detours = halves % 2 != 0 && !is_small;
  return to_bits(detours ? max(to_bits(product - one_half, 24), 0L) + one_half : product, 24) >> point;
}

// The pick for the point `halves` / 2 of the resized source. No framework is off by more than 2^-21 of the
// result, so further from a tie than that, the exact pick is right. It also serves for sources that are
// resized past 2^25 positions, which the host would refuse.
static long framework_pick(long length, long resized, long halves, bool is_small) {
  const long number = halves * length, divisor = 2 * resized, exact = number / divisor;
  const long left = number - exact * divisor;
  if (min(left, divisor - left) > number >> 21 || resized > 1 << 25) return exact;
  return LIKE == OPENCV   ? opencv_pick(length, resized, halves / 2)
         : LIKE == PILLOW ? pillow_pick(0, divided(length, resized), halves / 2)
                          : torch_pick(length, resized, halves, is_small);
}
