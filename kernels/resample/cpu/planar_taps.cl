// The second pass of resample_planar: LANES neighbouring outputs at once, out of a line of floats.
//
// Short windows are applied tap by tap. The samples that the lanes need for one tap lie in a few adjacent
// vectors of the line, its pieces, and are permuted into place. Long windows use `dots` instead: each output
// is the dot product of its weights with a stretch of the line.
//
// LANES, TAPS  see tiles.cl
// CHANNELS     see planar.cl
#pragma once

#include "resample/cpu/tiles.cl"

// The windows of one vector of outputs. Their weights follow it in memory: a vector for each tap or, with
// `dots`, a vector for each LANES taps of each output.
typedef struct {
  ints offset;  // Of each lane's window, from `start`.
  floats coverage;
  int start, pieces;
  int is_covered;  // No lane has a share of the fill value.
} vector_taps;

// The input columns that a segment reads, and the taps of each window.
typedef struct {
  index_t begin, end, taps;
  bool dots;
} span;

INLINE index_t weight_vectors(span read) { return read.dots ? (read.taps + LANES - 1) & -LANES : read.taps; }
INLINE local floats* weights_of(const local vector_taps* entry) { return (local floats*)(entry + 1); }
INLINE local vector_taps* next_entry(const local vector_taps* entry, span read) {
  return (local vector_taps*)(weights_of(entry) + weight_vectors(read));
}

// The last vector of a segment is moved back to be whole. In a shorter row, the spare lanes repeat the last
// column.
INLINE index_t vector_start(tile own, index_t x) { return min(x, max(own.x_end - LANES, (index_t)0)); }

// Lists the windows of the tile's columns. A lane that is all fill value reads another lane's window.
INLINE span tabulate(local vector_taps* table, const sampler* taps, tile own, bool dots) {
  span read = {INT_MAX, 0, TAPS != 0 ? TAPS : window_at(taps, AXIS_X, own.x, 0).taps, TAPS == 0 && dots};
  local vector_taps* entry = table;
  for (index_t x = own.x; x < own.x_end; x += LANES, entry = next_entry(entry, read)) {
    local float* weights = (local float*)weights_of(entry);
    int least = INT_MAX, most = 0;
    for (int lane = 0; lane < LANES; ++lane) {
      const window from = window_at(taps, AXIS_X, min(vector_start(own, x) + lane, own.x_end - 1), TAPS);
      ((local int*)&entry->offset)[lane] = (int)from.first;
      ((local float*)&entry->coverage)[lane] = from.coverage;
      if (from.coverage != 0.0f) least = min(least, (int)from.first), most = max(most, (int)from.first);
      for (index_t tap = 0; tap < weight_vectors(read); ++tap) {
        weights[read.dots ? tap / LANES * LANES * LANES + lane * LANES + tap % LANES : tap * LANES + lane] =
            TAPS != 0         ? fixed_weight(taps, from, tap)
            : tap < read.taps ? weight_of(taps, from, tap)
                              : 0.0f;
      }
    }
    entry->start = least;
    entry->is_covered = all(entry->coverage == 1.0f);
    entry->pieces = least > most ? 0 : (most - least) / LANES + 1;
    entry->offset = entry->coverage != 0.0f ? entry->offset - least : 0;
    if (least <= most)
      read.begin = min(read.begin, (index_t)least), read.end = max(read.end, most + read.taps);
  }
  read.begin &= -2;  // On a chroma sample.
  return read;
}

// One tap of every lane.
INLINE floats pick(const local float* samples, const local vector_taps* entry, int pieces) {
  floats picked = permuted(load_local(samples), entry->offset);
  for (int piece = 1; piece < pieces; ++piece) {
    const floats further = permuted(load_local(samples + piece * LANES), entry->offset);
    picked = entry->offset >= piece * LANES ? further : picked;
  }
  return picked;
}

INLINE floats sum_taps(const local float* samples, const local vector_taps* entry, int pieces, index_t taps) {
  const local floats* weights = weights_of(entry);
  floats sum = weighted(weights[0], pick(samples, entry, pieces));
#pragma unroll
  for (int tap = 1; tap < TAPS; ++tap) sum = with_taps(sum, weights[tap], pick(samples + tap, entry, pieces));
  float carried[LANES] = {0.0f};
  for (index_t tap = 1; TAPS == 0 && tap < taps; ++tap) {
    sum = with_taps(sum, weights[tap], pick(samples + tap, entry, pieces));
    carry_at(tap, carried, (float*)&sum, LANES);
  }
  add_carried(carried, (float*)&sum, LANES);
  return sum;
}

// Adds up neighbouring lanes: {a0 + a1, a2 + a3, ..., b0 + b1, b2 + b3, ...} for vectors a and b.
INLINE floats pair_sums(floats left, floats right) {
  return (floats)(left.even, right.even) + (floats)(left.odd, right.odd);
}

// The dot products of the four outputs from `first` on. Each quarter of the result adds up to one of them.
INLINE floats four_dots(const local float* samples, const local vector_taps* entry, index_t taps,
                        long first) {
  floats products[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  float carried[4 * LANES] = {0.0f};
  const local uint* offsets = (const local uint*)&entry->offset + first;
#pragma unroll 1
  for (long tap = 0; tap < taps; tap += LANES) {
    // Past the window the weights are 0, but even an integer's line may hold anything there.
    const ints in_window = lane_numbers() < (int)(taps - tap);
#pragma unroll
    for (int lane = 0; lane < 4; ++lane) {
      const floats stretch = load_local(samples + offsets[lane] + tap);
      const floats weights = weights_of(entry)[tap + first + lane];
      const ints counts = input_is_float ? weights != 0.0f : in_window;
      products[lane] += weights * (counts ? stretch : 0.0f);
    }
    carry_at((index_t)(tap / LANES + 1), carried, (float*)products, 4 * LANES);
  }
  add_carried(carried, (float*)products, 4 * LANES);
  return pair_sums(pair_sums(products[0], products[1]), pair_sums(products[2], products[3]));
}

INLINE floats sum_dots(const local float* samples, const local vector_taps* entry, index_t taps) {
  const floats eight = pair_sums(four_dots(samples, entry, taps, 0), four_dots(samples, entry, taps, 4));
  if (LANES == 8) return eight;
  return pair_sums(eight, pair_sums(four_dots(samples, entry, taps, 8), four_dots(samples, entry, taps, 12)));
}

// `pieces` is the entry's, or 0 for `dots`.
INLINE void sum_channels(floats* sums, const local floats* lines, index_t pitch, span read,
                         const local vector_taps* entry, int pieces) {
#pragma unroll
  for (int channel = 0; channel < CHANNELS; ++channel) {
    const local float* samples = (const local float*)(lines + channel * pitch) + (entry->start - read.begin);
    sums[channel] =
        pieces == 0 ? sum_dots(samples, entry, read.taps) : sum_taps(samples, entry, pieces, read.taps);
  }
}

// The lines are `pitch` vectors apart, and start at the column `read.begin`. The entry must have pieces.
INLINE void filter_across(floats* sums, const local floats* lines, index_t pitch, span read,
                          const local vector_taps* entry, bool is_unrolled) {
  if (read.dots) {
    sum_channels(sums, lines, pitch, read, entry, 0);
  } else if (is_unrolled && entry->pieces == 1) {
    sum_channels(sums, lines, pitch, read, entry, 1);
  } else if (is_unrolled && entry->pieces == 2) {
    sum_channels(sums, lines, pitch, read, entry, 2);
  } else {
    sum_channels(sums, lines, pitch, read, entry, max(entry->pieces, 1));
  }
}
