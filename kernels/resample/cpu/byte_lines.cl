// The second pass of resample_byte_rows: along y, from lines of floats to a row of the output.
//
// CHANNELS                the channels of a tile, which lie side by side in a line
// FEATURES, OUTPUT_PIXEL  see features.cl
#pragma once

#include "resample/cpu/byte_vectors.cl"
#include "resample/cpu/features.cl"
#include "resample/cpu/window_list.cl"

// The output has its elements in the order of a line, and takes them as they are. Bytes go 32 at a time.
#define STORES_LINES (OUTPUT_PIXEL == CHANNELS && OUTPUT_INNER_BLOCK == 1 && !HAS_EPILOGUE)
#if JOIN(OUTPUT_TYPE, _bytes) == 1 && !JOIN(OUTPUT_TYPE, _is_boolean)
#define STORES_BYTES (STORES_LINES && JOIN(OUTPUT_TYPE, _lowest) == 0)
#else
#define STORES_BYTES 0
#endif

// A block is the pixels whose sums are in registers together.
#define BLOCK_PIXELS (CHANNELS == 1 || (CHANNELS == 3 && STORES_BYTES) ? 32 : 16)
#define BLOCK_VECTORS (BLOCK_PIXELS * CHANNELS / 8)

// The last `count` of the needed rows, filtered along x. The needed row r is the line r % count.
typedef struct {
  local float8* lines;
  int count, pitch;
  const local float8* coverage;  // Of each lane along x, if HAS_FILL.
  int has_margins;               // Some of those are 0.
  float8 fill[CHANNELS];         // For the lanes of eight pixels.
} line_ring;

// What the pass needs to know of an output row.
typedef struct {
  const local float *first_line, *weights;
  int taps;
  float coverage;
  int shows_fill;          // Some results may be the fill value as it is.
  float8 start[CHANNELS];  // What the sums begin with.
} row_filter;

INLINE row_filter row_filter_for(const line_ring* ring, const local listed_window* own) {
  row_filter made = {.first_line = (const local float*)(ring->lines + own->first % ring->count * ring->pitch),
                     .weights = listed_weights(own),
                     .taps = own->taps,
                     .coverage = own->coverage,
                     .shows_fill = HAS_FILL && (ring->has_margins || own->coverage == 0.0f)};
#pragma unroll
  for (int each = 0; each < CHANNELS; ++each) {
    made.start[each] =
        (HAS_FILL ? fill_share(own->coverage, ring->fill[each]) : 0.0f) + (BYTE_RESULTS ? TIE_BREAK : 0.0f);
  }
  return made;
}

// The results for a block from `pixel` of the tile on. Unless it `rounds`, that is left to the caller.
INLINE void filter_block(float8* sums, const line_ring* ring, const row_filter* down, long pixel,
                         bool rounds) {
#pragma unroll
  for (int each = 0; each < BLOCK_VECTORS; ++each) sums[each] = down->start[each % CHANNELS];
  const local float *line = down->first_line,
                    *end = (const local float*)(ring->lines + ring->count * ring->pitch);
#pragma unroll 1
  for (long tap = 0; tap < down->taps; ++tap) {
#pragma unroll
    for (int each = 0; each < BLOCK_VECTORS; ++each)
      sums[each] += down->weights[tap] * load_local(line + pixel * CHANNELS + 8 * each);
    line += 8L * ring->pitch;
    if (line == end) line = (const local float*)ring->lines;
  }
#pragma unroll
  for (int each = 0; BYTE_RESULTS && rounds && each < BLOCK_VECTORS; ++each)
    sums[each] = nearest_levels(sums[each]);
  if (!down->shows_fill) return;
#pragma unroll
  for (int each = 0; each < BLOCK_VECTORS; ++each) {
    const float8 across = load_local((const local float*)ring->coverage + pixel * CHANNELS + 8 * each);
    sums[each] = across * down->coverage == 0.0f ? ring->fill[each % CHANNELS] : sums[each];
  }
}

INLINE void take_apart(float8* features, const float8* pixels) {
#pragma unroll
  for (int each = 0; each < FEATURES; ++each)
    features[each] = channel_of(pixels, CHANNELS, min(each, CHANNELS - 1));
}

INLINE void store_bytes(global uchar* to, float8* sums) {
#pragma unroll
  for (int each = 0; (HAS_FILL || !BYTE_RESULTS) && each < BLOCK_VECTORS; ++each)
    sums[each] = sums[each] > 255.0f ? 255.0f : sums[each];
#pragma unroll
  for (int each = 0; each < BLOCK_VECTORS / 4; ++each)
    ((global unaligned_words*)to)[each].words = packed_halves(sums + 4 * each).s04152637;
}

// Makes `pixels` pixels from `at` on. The last block is moved back to be whole.
INLINE void finish_blocks(const epilogue_state* fused, global output_type* output, view tensor,
                          const line_ring* ring, const row_filter* down, int pixels, coordinate at) {
  const output_row row = output_row_at(output, tensor, advanced(at, AXIS_X, -at.x));
  for (long next = 0; next < pixels; next += BLOCK_PIXELS) {
    const long pixel = min(next, (long)pixels - BLOCK_PIXELS);
    float8 sums[BLOCK_VECTORS];
    filter_block(sums, ring, down, pixel, !STORES_BYTES);
    global output_type* to = row.features[0] + (at.x + pixel) * OUTPUT_PIXEL;
    if (STORES_BYTES) {
      store_bytes((global uchar*)to, sums);
    } else if (STORES_LINES) {
#pragma unroll
      for (int each = 0; each < BLOCK_VECTORS; ++each) store_output(to + 8 * each, from_floats(sums[each]));
    } else {
#pragma unroll
      for (int group = 0; group < BLOCK_PIXELS / 8; ++group) {
        float8 features[FEATURES];
        take_apart(features, sums + group * CHANNELS);
        store_features(fused, &row, tensor, features, advanced(at, AXIS_X, (index_t)pixel + 8 * group));
      }
    }
  }
}

INLINE void finish_row(const epilogue_state* fused, global output_type* output, view tensor,
                       const line_ring* ring, const local listed_window* own, int pixels, coordinate at) {
  const row_filter down = row_filter_for(ring, own);
  if (pixels >= BLOCK_PIXELS) return finish_blocks(fused, output, tensor, ring, &down, pixels, at);
  float8 sums[BLOCK_VECTORS];
  filter_block(sums, ring, &down, 0, true);
  if (STORES_LINES) {
    output_vector results[BLOCK_VECTORS];
#pragma unroll
    for (int each = 0; each < BLOCK_VECTORS; ++each) results[each] = from_floats(sums[each]);
    global output_type* to = output + output_offset(tensor, at);
    for (long each = 0; each < pixels * CHANNELS; ++each) to[each] = ((const output_type*)results)[each];
    return;
  }
#pragma unroll 1
  for (int pixel = 0; pixel < pixels; pixel += 8) {
    float8 features[FEATURES];
    take_apart(features, sums + pixel / 8 * CHANNELS);
    store_few_features(fused, output, tensor, features, min(pixels - pixel, 8), advanced(at, AXIS_X, pixel));
  }
}
