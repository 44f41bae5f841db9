// How the GPU kernels load and combine elements. Their speed is bound by instructions, so narrow elements
// stay packed for as long as the device can combine them that way.
//
// A bundle is the partial results of WIDTH adjacent elements: an array of `pieces` values of the type
// `piece`. Up to 256 loads may be joined into one bundle.
//
// WIDTH  the elements that an item loads at a time. They are adjacent, and aligned to WIDTH elements.
#pragma once

#include "common/output.cl"
#include "pool/partial.cl"
#include "vendor/nvidia.cl"

// Whether a load is made of whole 32-bit words, and whether one instruction can combine two elements.
#define IN_WORDS (WIDTH > 1 && WIDTH * INPUT_BYTES >= 4)
#define IN_PAIRS \
  (IN_WORDS &&   \
   (MODE == MAXIMUM ? PTX && (INPUT_BYTES == 1 || (INPUT_BYTES == 2 && INPUT_IS_FLOAT)) : INPUT_BYTES == 1))

#if IN_PAIRS

// A piece holds two results of 16 bits. Signed bytes get 128 added, so that all are unsigned. Their sums then
// cannot spill into the other half, and compared as f16 they keep their order.
typedef uint piece;
enum { pieces = WIDTH / 2, byte_bias = JOIN(INPUT_TYPE, _bytes) == 1 && (input_type)-1 < 0 ? 0x80 : 0 };

INLINE piece piece_of(const uint* words, int number) {
  if (INPUT_BYTES == 2) return words[number];
  return (words[number / 2] >> number % 2 * 8 ^ byte_bias * 0x10001U) & 0xff00ff;
}

INLINE piece joined(piece one, piece other) {
#if MODE != MAXIMUM
  return one + other;
#elif INPUT_BYTES == 1
  return maxima_f16(one, other);
#else
  return JOIN(maxima_, INPUT_TYPE)(one, other);
#endif
}

// One result of a bundle into which `loads` loads were joined, counting those that were not wanted.
INLINE partial partial_in(const piece* bundle, int lane, int loads) {
  if (INPUT_BYTES == 2) return partial_of(input_element(bundle, lane));
  const int biased = (ushort)(bundle[lane / 4 * 2 + lane % 2] >> lane % 4 / 2 * 16);
  return biased - byte_bias * (MODE == MAXIMUM ? 1 : loads);
}

#else

typedef partial piece;
enum { pieces = WIDTH };
INLINE piece piece_of(const uint* words, int number) { return partial_of(input_element(words, number)); }
INLINE piece joined(piece one, piece other) { return combined(one, other); }
INLINE partial partial_in(const piece* bundle, int lane, int loads) { return bundle[lane]; }

#endif

// Loads a bundle. If it is not `wanted`, reads nothing and gives a bundle that changes no result.
INLINE void load_bundle(piece* bundle, const global input_type* from, bool wanted) {
  input_type run[WIDTH];
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) run[lane] = neutral_element();
#if IN_WORDS
  enum { bytes = WIDTH * INPUT_BYTES };
  uint words[bytes / 4];
#pragma unroll
  for (int each = 0; each < bytes / 4; ++each) words[each] = input_word(run, each);
  if (wanted) load_words(words, from, bytes, access_bytes(bytes, bytes));
#pragma unroll
  for (int each = 0; each < pieces; ++each) bundle[each] = piece_of(words, each);
#else
  if (wanted) input_load_run(run, from, WIDTH, WIDTH);
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) bundle[lane] = partial_of(run[lane]);
#endif
}

// Adds `loaded` to a bundle, or starts the bundle with it.
INLINE void join_bundle(piece* bundle, const piece* loaded, bool is_first) {
#pragma unroll
  for (int each = 0; each < pieces; ++each)
    bundle[each] = is_first ? loaded[each] : joined(bundle[each], loaded[each]);
}

// How many elements apart neighbours are along a spatial axis. For the innermost, that is a constant.
INLINE index_t input_step(view tensor, int axis) {
  return input_term(axis, 1, 0, component(tensor.strides.stride, axis));
}
INLINE index_t output_step(view tensor, int axis) {
  return output_term(axis, 1, 0, component(tensor.strides.stride, axis));
}

// The bytes in `count` steps, as one widening multiplication.
INLINE ulong bytes_in(index_t step, int element_bytes, int count) {
  return (ulong)(unsigned_index_t)step * (uint)(element_bytes * count);
}
