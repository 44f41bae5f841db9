// Shrinking with a widened filter. A group makes a tile in two passes. First it filters the input along y,
// with wide loads, into the stage. Then each item filters one output column along x, ROWS rows at a time.
//
// WIDTH            the elements in a load
// ALIGNED          loads are aligned. Otherwise their elements are cut out of the aligned words around them
// TAPS             the taps of a window in y and x, or 0 if they are known only at run time
// GROUP_SIZE       the items in a group
// CHANNELS_INSIDE  the output has its features innermost

#include "common/epilogue.cl"
#include "resample/gpu/antialias_arguments.h"
#include "resample/samples.cl"

#define ROWS 4
#define LOAD_WORDS (WIDTH * input_bytes / 4)

// In each input row, a tile reads one unbroken span of elements.
typedef struct {
  coordinate corner;
  index_t x_end, y_end;
  index_t span_begin, span_end;  // From the start of the row. `span_begin` is a multiple of WIDTH.
  index_t origin;                // The span's offset in the input, at z = y = 0.
} tile;

INLINE tile find_tile(antialias_grid grid, const sampler* taps, view input, view output) {
  tile own;
  index_t number = group_index();
  own.corner.x = take_digit(&number, grid.segments) * grid.segment;
  own.corner.y = take_digit(&number, grid.strips) * grid.rows;
  own.corner.z = OUTPUT_RANK > 4 ? take_digit(&number, grid.depth) : 0;
  own.corner.w = 0;
  own.corner.f = take_digit(&number, grid.channel_groups) * grid.channels;
  own.corner.b = number;
  own.x_end = min(own.corner.x + grid.segment, output.extent.x);
  own.y_end = min(own.corner.y + grid.rows, output.extent.y);

  const window left = window_at(taps, AXIS_X, own.corner.x, 0),
               right = window_at(taps, AXIS_X, own.x_end - 1, 0);
  own.span_begin = min(left.first, right.first) * grid.pixel & -WIDTH;
  own.span_end = (max(left.first, right.first) + left.taps) * grid.pixel;
  // A tile of nothing but block tails reads the first plane instead.
  const coordinate plane = {
      number < input.extent.b ? number : 0, own.corner.f < input.extent.f ? own.corner.f : 0, 0, 0, 0, 0};
  own.origin = input_offset(input, plane) + own.span_begin;
  return own;
}

// Where in the span a channel has the first tap of a window.
INLINE index_t span_position(antialias_grid grid, const tile* own, window along_x, index_t channel) {
  return along_x.first * grid.pixel + grid.first_channel + channel * grid.channel_step - own->span_begin;
}

// The stage holds ROWS lines. Row r of a tile goes to line r % ROWS, behind the rows that went there before;
// so each band of ROWS rows has one position in all the lines. The lines are interleaved in pieces of 32
// floats, and four floats of padding after each round of pieces keep wide stores off one another's banks.
INLINE int line_place(int line, int position) {
  return position + (position >> 5) * (32 * (ROWS - 1) + 4) + 32 * line;
}

INLINE void load_span(uint* words, const global input_type* input, index_t offset) {
  if (ALIGNED || input_bytes == 4) {
    load_words(words, input + offset, 4 * LOAD_WORDS,
               ALIGNED ? access_bytes(4 * LOAD_WORDS, 4 * LOAD_WORDS) : 4);
    return;
  }
  const int per_word = 4 / input_bytes, bits = (int)(offset & (per_word - 1)) * 8 * input_bytes;
  uint around[LOAD_WORDS + 1];
  load_words(around, input + (offset & -per_word), 4 * LOAD_WORDS + 4, 4);
#pragma unroll
  for (int each = 0; each < LOAD_WORDS; ++each)
    words[each] = (uint)(upsample(around[each + 1], around[each]) >> bits);
}

// One mask turns any of a word's three low bytes into a subnormal sample, without a shift: below 2^24, a
// float's value is proportional to its bits. Such a sample is 256 or 65536 times too large, which
// `lane_scale` undoes once for the whole sum.
#define MASKS_BYTES (SUBNORMAL_SAMPLES && input_bytes == 1)

INLINE float lane_sample(const uint* words, int lane) {
  return MASKS_BYTES && lane % 4 < 3 ? as_float(words[lane / 4] & 0xffU << lane % 4 * 8)
                                     : sample_of(input_element(words, lane));
}

INLINE float lane_scale(int lane) { return MASKS_BYTES && lane % 4 < 3 ? 1.0f / (1 << lane % 4 * 8) : 1.0f; }

// Loads `count` rows from `first` on before it uses any. Rows after `last` have no weight.
INLINE void add_batch(float* sums, const global input_type* input, index_t top, index_t stride, int first,
                      int count, int last, float4 weights) {
  uint words[4][LOAD_WORDS];
#pragma unroll
  for (int each = 0; each < count; ++each)
    load_span(words[each], input, top + min(first + each, last) * stride);
#pragma unroll
  for (int each = 0; each < count; ++each) {
    const float weight = each == 0 ? weights.x : each == 1 ? weights.y : each == 2 ? weights.z : weights.w;
    if (TAPS == 0 && each >= 2 && first + each > last) break;
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane)
      sums[lane] = with_tap(sums[lane], weight, lane_sample(words[each], lane));
  }
}

// Adds the rows of one window, for WIDTH elements from `start` on.
INLINE void add_rows(float* sums, float* carried, const global input_type* input, view tensor,
                     index_t input_size, const sampler* taps, window along_y, index_t start, float scale) {
  const index_t stride = tensor.strides.stride.y;
  const int last = min(along_y.taps, (int)tensor.extent.y) - 1;
  const index_t top = start + along_y.first * stride;
  if (top + last * stride + WIDTH + 4 > input_size) {  // A wide load could leave the buffer.
#pragma unroll 1
    for (index_t tap = 0; tap <= last; ++tap) {
      const float weight = scale * weight_of(taps, along_y, tap);
#pragma unroll
      for (int lane = 0; lane < WIDTH; ++lane) {
        const float sample = sample_of(input[min(top + tap * stride + lane, input_size - 1)]);
        sums[lane] = with_tap(sums[lane], weight, sample / lane_scale(lane));
      }
      carry_at(tap, carried, sums, WIDTH);
    }
    return;
  }
  // Four neighbouring items share their cache lines.
#pragma unroll 1
  for (int tap = 2 + (get_local_id(0) & 3); TAPS == 0 && tap <= last; tap += 4)
    touch(input + top + tap * stride);
  const float4 leading = (float4)(along_y.leading_weights, TAPS == 4 ? vload2(1, along_y.weights) : 0.0f);
  add_batch(sums, input, top, stride, 0, TAPS == 4 ? 4 : 2, last, scale * leading);
#pragma unroll 1
  for (int first = 2; TAPS == 0 && first <= last; first += 4) {
    add_batch(sums, input, top, stride, first, 4, last,
              scale * *(const global float4*)(along_y.weights + first));
    carry_at(first + 2, carried, sums, WIDTH);
  }
}

KERNEL void resample_antialias(resample_antialias_arguments given, const epilogue_state* fused) {
  const view input_view = given.input_view, output_view = given.output_view;
  const antialias_shares shares = given.shares;
  const sampler taps = sampler_for(given.windows, 0);
  const tile own = find_tile(given.grid, &taps, input_view, output_view);
  const window layers = window_at(&taps, AXIS_Z, own.corner.z, 0);
  const int rows = own.y_end - own.corner.y, band_floats = shares.loads.divisor * WIDTH;

  for (int share = get_local_id(0); share < rows * (int)shares.loads.divisor; share += GROUP_SIZE) {
    int row = share;
    const int position = take_small_digit(&row, shares.loads) * WIDTH;
    const window along_y = window_at(&taps, AXIS_Y, own.corner.y + row, TAPS);
    if (along_y.coverage == 0.0f || own.span_begin + position >= own.span_end) continue;
    float sums[WIDTH], carried[WIDTH] = {0.0f};
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) sums[lane] = 0.0f;
    for (int layer = 0; layer < (INPUT_RANK > 4 ? layers.taps : 1); ++layer) {
      const index_t depth = INPUT_RANK > 4 ? (layers.first + layer) * input_view.strides.stride.z : 0;
      add_rows(sums, carried, given.input, input_view, given.input_size, &taps, along_y,
               own.origin + depth + position,
               FIRST_PASS_SCALE * (INPUT_RANK > 4 ? weight_of(&taps, layers, layer) : 1.0f));
      carry_at(0, carried, sums, WIDTH);
    }
    add_carried(carried, sums, WIDTH);
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane)
      sums[lane] = passed_on(sums[lane] * lane_scale(lane), 1.0f, 0.0f);
    local float4* to = given.stage + (line_place(row & (ROWS - 1), (row >> 2) * band_floats + position) >> 2);
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane += 4)
      to[lane / 4] = (float4)(sums[lane], sums[lane + 1], sums[lane + 2], sums[lane + 3]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int share = get_local_id(0); share < (rows + ROWS - 1) / ROWS * (int)shares.columns.divisor;
       share += GROUP_SIZE) {
    int band = share;
    int outer = take_small_digit(&band, shares.columns);
    const int inner = take_small_digit(&outer, shares.inner), channel = CHANNELS_INSIDE ? inner : outer;
    coordinate at = own.corner;
    at.f += channel;
    at.y += band * ROWS;
    at.x += CHANNELS_INSIDE ? outer : inner;
    if (at.x >= own.x_end || at.f >= output_view.stored.f) continue;

    const bool live = is_live(output_view, at);
    const window along_x = window_at(&taps, AXIS_X, at.x, TAPS);
    const int first = band * band_floats + span_position(given.grid, &own, along_x, live ? channel : 0);

    float values[ROWS] = {0.0f}, carried[ROWS] = {0.0f};
#pragma unroll 4
    for (int tap = 0; tap < along_x.taps; ++tap) {
      const float weight = weight_of(&taps, along_x, tap);
      const local float* samples =
          (const local float*)given.stage + line_place(0, first + tap * (int)given.grid.pixel);
#pragma unroll
      for (int row = 0; row < ROWS; ++row)
        values[row] = with_tap(values[row], weight, samples[line_place(row, 0)]);
      carry_at(tap, carried, values, ROWS);
    }
    add_carried(carried, values, ROWS);

    global output_type* to = given.output + output_offset(output_view, at);
    const index_t stride = OUTPUT_INNER_AXIS == AXIS_Y ? 1 : output_view.strides.stride.y;
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      const coordinate below = advanced(at, AXIS_Y, row);
      if (below.y >= own.y_end) break;
      const float coverage = layers.coverage * window_at(&taps, AXIS_Y, below.y, TAPS).coverage;
      const float value = finished(SECOND_PASS_SCALE * values[row], coverage, along_x.coverage,
                                   of_feature(given.fill, at.f), false);
      to[row * stride] = live ? result_of(epilogue(fused, value, below)) : 0;
    }
  }
}
