// The first pass of resample_byte_rows: along x, from four rows of bytes to four lines of floats.
//
// A line has the tile's output pixels, with their channels side by side. A vector of it is a sum of steps. In
// a step each half of the vector loads 16 bytes, and each of its lanes picks and weighs two of them. So where
// windows are short and close together, one step does it all: from 1920 to 1280 pixels of RGB, the first four
// lanes take the bytes (0, 3), (1, 4), (2, 5) and (3, 6). Any other windows only need more steps.
//
// CHANNELS  the channels of a tile
// WEIGHTS   what a step multiplies by
#pragma once

#include "resample/cpu/byte_vectors.cl"
#include "resample/cpu/window_list.cl"

// Fixed-point weights are one short, or a short and a further byte.
#define FLOAT_WEIGHTS 0
#define SHORT_WEIGHTS 1
#define LONG_WEIGHTS 2
#define WEIGHT_VECTORS (WEIGHTS == SHORT_WEIGHTS ? 1 : 2)

// They share the loads of the steps.
enum { ROWS_AT_ONCE = 4 };

#if MIXES_COLOURS
#define ROW_SPACE local
#else
#define ROW_SPACE global
#endif

typedef struct {
  int8 places;
  // Floats for the first byte and for the second, or the two bytes' shorts and then their further bytes.
  int8 weights[WEIGHT_VECTORS];
  uint starts[2];
  int is_last;
} filter_step;

// Where the samples of a row lie, in bytes. No load begins after `last_start`.
typedef struct {
  int channels[CHANNELS], pixel, last_start;
} row_shape;

INLINE int8 least_in_halves(int8 values) {
  const int8 pairs = min(values, values.s10325476);
  return min(pairs, pairs.s23016745);
}

INLINE int8 as_pairs(int8 first, int8 second) { return (first & 0xffff) | second << 16; }

INLINE void set_weights(local filter_step* to, const float8* weights, int fraction_bits) {
  const float scale = (float)(1 << fraction_bits);
  int8 whole[2];
#pragma unroll
  for (int each = 0; each < 2; ++each) {
    const float8 scaled = weights[each] * scale;
    whole[each] = WEIGHTS == FLOAT_WEIGHTS   ? as_int8(weights[each])
                  : WEIGHTS == SHORT_WEIGHTS ? as_int8(scaled + ROUNDING_BIAS)
                                             : convert_int8(scaled);
  }
#if WEIGHTS == FLOAT_WEIGHTS
  to->weights[0] = whole[0], to->weights[1] = whole[1];
#elif WEIGHTS == SHORT_WEIGHTS
  to->weights[0] = as_pairs(whole[0], whole[1]);
#else
  to->weights[0] = as_pairs(whole[0] >> 8, whole[1] >> 8);
  to->weights[1] = as_pairs(whole[0] & 255, whole[1] & 255);
#endif
}

// Lists the steps of the vector that begins at `element` of a line, and returns their end. Spare lanes repeat
// the last pixel. Each load starts at the lowest byte that a lane still needs, and serves every lane it can.
INLINE local filter_step* list_steps(local filter_step* next, local float8* coverage, window_list columns,
                                     const row_shape* shape, int element, int fraction_bits) {
  int8 address, left;
  const local float* weights_left[8];
#pragma unroll
  for (int lane = 0; lane < 8; ++lane) {
    const local listed_window* own = listed(columns, min((element + lane) / CHANNELS, columns.count - 1));
    ((int*)&address)[lane] = own->first * shape->pixel + shape->channels[(element + lane) % CHANNELS];
    ((int*)&left)[lane] = own->taps;
    weights_left[lane] = listed_weights(own);
    if (HAS_FILL) ((local float*)coverage)[lane] = own->coverage;
  }
  do {
    const int8 start = min(least_in_halves(left > 0 ? address : INT_MAX), (int8)shape->last_start);
    const int8 wanted = min(left, (int8)(shape->pixel < 16 ? 2 : 1));
    const int8 first = address - start, second = first + (wanted >> 1) * shape->pixel;
    const int8 taken = second < 16 ? wanted : 0;
    float8 weights[2];
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
      const int count = ((const int*)&taken)[lane];
      ((float*)weights)[lane] = count > 0 ? weights_left[lane][0] : 0.0f;
      ((float*)(weights + 1))[lane] = count > 1 ? weights_left[lane][1] : 0.0f;
      weights_left[lane] += count;
    }
    set_weights(next, weights, fraction_bits);
    next->places = as_pairs((first & 15) | NO_BYTE << 8, (second & 15) | NO_BYTE << 8);
    next->starts[0] = start.s0, next->starts[1] = start.s4;
    left -= taken;
    address += taken * shape->pixel;
    next->is_last = !any(left > 0);
  } while (!next++->is_last);
  return next;
}

// A part for each vector of fixed-point weights. With float weights there is one, which holds floats.
typedef struct {
  int8 parts[2];
} lane_sums;

INLINE void take_step(lane_sums* sums, const ROW_SPACE uchar* const* rows, const local filter_step* next,
                      bool is_first) {
#pragma unroll
  for (int row = 0; row < ROWS_AT_ONCE; ++row) {
    const int8 bytes = LOAD_HALVES(ROW_SPACE, rows[row], next->starts);
    int8* own = sums[row].parts;
#pragma unroll
    for (int part = 0; part < WEIGHT_VECTORS; ++part) {
      if (WEIGHTS == FLOAT_WEIGHTS) {
        const int8 places = ((next->places >> 16 * part) & 15) | ONE_BYTE;
        const float8 samples = convert_float8(permuted_bytes(bytes, places)),
                     weights = as_float8(next->weights[part]);
        own[0] = as_int8(is_first && part == 0 ? samples * weights : samples * weights + as_float8(own[0]));
      } else {
        own[part] =
            (is_first ? 0 : own[part]) + pair_dots(permuted_bytes(bytes, next->places), next->weights[part]);
      }
    }
  }
}

// What the second pass takes. `filled` is the fill value's share. Where integers become bytes there is none.
INLINE float8 first_pass_results(lane_sums sums, float8 filled, int fraction_bits, float unit) {
  if (WEIGHTS == FLOAT_WEIGHTS)
    return levels_between_passes(HAS_FILL ? as_float8(sums.parts[0]) + filled : as_float8(sums.parts[0]));
  const int8 whole = WEIGHTS == LONG_WEIGHTS ? sums.parts[0] * 256 + sums.parts[1] : sums.parts[0];
  if (!BYTE_PASSES) return HAS_FILL ? convert_float8(whole) * unit + filled : convert_float8(whole) * unit;
  const int8 levels = (whole + (1 << fraction_bits >> 1)) >> fraction_bits;
  return convert_float8(OVERSHOOTS ? clamp(levels, (int8)0, (int8)255) : levels);
}

// `lines` are `pitch` vectors apart. With HAS_FILL, `filled` has the fill value's share of each lane.
INLINE void filter_across(local float8* restrict lines, int pitch, int vectors,
                          const ROW_SPACE uchar* const* rows, const local filter_step* next,
                          const local float8* filled, int fraction_bits) {
  const float unit = 1.0f / (float)(1 << fraction_bits);
  for (long vector = 0; vector < vectors; ++vector, ++lines) {
    lane_sums sums[ROWS_AT_ONCE];
    take_step(sums, rows, next, true);
    while (!next++->is_last) take_step(sums, rows, next, false);
#pragma unroll
    for (int row = 0; row < ROWS_AT_ONCE; ++row) {
      lines[row * (long)pitch] =
          first_pass_results(sums[row], HAS_FILL ? filled[vector] : 0.0f, fraction_bits, unit);
    }
  }
}
