// Whole frames that keep their size, and are only converted and turned. An item takes squares of four by four
// pixels: it loads them, turns them in its registers, and stages the output's rows as words.
//
// ALIGNED_RUNS  the samples under each row of a whole square are an aligned run
// CUTS_SQUARES  the frame's width is no multiple of four
// REVERSES_X    the frame's rows are read from right to left
// LUMA_PLACE    where luma starts in a plane of packed chroma
// TRANSPOSES    see ../source.h

#include "camera/pixels.cl"
#include "resample/colours.cl"
#include "resample/gpu/same_size_arguments.h"
#include "resample/write_tile.cl"

// Down the square, along it as the frame is stored, and then the channels.
typedef frame_sample square_samples[TILE_UNIT][TILE_UNIT][4];

// The stored row that is `row` rows down the square. Past the frame's edge, that is the last one again.
INLINE int row_of(const frame_source* source, coordinate corner, int row) {
  const int down = min((int)component(corner, STEP_AXIS) + row, (int)source->last_row);
  return source->reverses_y ? (int)source->last_row - down : down;
}

// `corner` is the square's in the output, and `x` its first column as the frame is stored. Loads of chroma
// that a neighbour has already made are dead code.
INLINE void load_pixels(square_samples samples, const frame_source* source, coordinate corner, int x,
                        IMAGE_PARAMETERS) {
#pragma unroll
  for (int each = 0; each < TILE_UNIT * TILE_UNIT; ++each) {
    const int row = each / TILE_UNIT, pixel = each % TILE_UNIT;
    load_pixel(samples[row][pixel], source->channels, corner.b,
               CUTS_SQUARES ? clamp(x + pixel, 0, (int)source->last_column) : x + pixel,
               row_of(source, corner, row), IMAGES);
#pragma unroll
    for (int channel = 1; CHROMA_PIXEL != 0 && channel < 3; ++channel)
      samples[row][pixel][channel] = samples[row & -CHROMA_ROWS][pixel & -2][channel];
  }
}

#if IMAGE_KIND == 0

// `count` is a constant. A run that is not aligned is cut out of the words around it.
INLINE void load_samples(frame_sample* run, frame_channel from, index_t frame, int row, int start,
                         int count) {
  const global frame_sample* first =
      from.samples + (from.offset + frame * from.frame_stride + row * from.row_stride + start);
  if (ALIGNED_RUNS || count * SAMPLE_BYTES % 4 != 0) {
    input_load_run(run, first, count, ALIGNED_RUNS ? count & -count : 1);
    return;
  }
  const uint skipped = (uint)(size_t)first & 3;
  const global uint* around = (const global uint*)((const global uchar*)first - skipped);
  uint words[FRAME_PIXEL * SAMPLE_BYTES];
#pragma unroll
  for (int each = 0; each < count * SAMPLE_BYTES / 4; ++each)
    words[each] = shifted_pair(around[each], around[each + 1], 8 * skipped);
#pragma unroll
  for (int each = 0; each < count; ++each) run[each] = input_element(words, each);
}

// The same as `load_pixels`, for a square whose columns all exist. Runs that are not aligned are read a
// little past their end, so then the next four columns must exist too.
INLINE void load_runs(square_samples samples, const frame_source* source, coordinate corner, int x) {
  frame_sample own[TILE_UNIT * FRAME_PIXEL], chroma[2][4];
#pragma unroll
  for (int row = 0; row < TILE_UNIT; ++row) {
    const int y = row_of(source, corner, row);
    load_samples(own, source->channels[0], corner.b, y, x * FRAME_PIXEL - LUMA_PLACE,
                 TILE_UNIT * FRAME_PIXEL);
#pragma unroll
    for (int plane = 0; CHROMA_PIXEL != 0 && !HAS_PACKED_CHROMA && plane < 2 - CHROMA_PAIR; ++plane) {
      // A plane with gaps ends with its last sample.
      if (row % CHROMA_ROWS == 0)
        load_samples(chroma[plane], source->channels[1 + plane], corner.b, chroma_row(y),
                     x / 2 * CHROMA_PIXEL, CHROMA_PIXEL + CHROMA_PAIR + 1);
    }
#pragma unroll
    for (int each = 0; each < 3 * TILE_UNIT; ++each) {
      const int pixel = each / 3, channel = each % 3, pair = pixel / 2 * CHROMA_PIXEL;
      samples[row][pixel][channel] =
          CHROMA_PIXEL == 0 || channel == 0
              ? own[pixel * FRAME_PIXEL + LUMA_PLACE + min(channel, FRAME_PIXEL - 1)]
          : HAS_PACKED_CHROMA ? own[pair + 2 * channel - 1 - LUMA_PLACE]
          : CHROMA_PAIR != 0  ? chroma[0][pair + channel - 1]
                              : chroma[channel - 1][pair];
    }
  }
}

#endif

INLINE void load_square(square_samples samples, const frame_source* source, coordinate corner,
                        IMAGE_PARAMETERS) {
  const int along = (int)component(corner, LANE_AXIS), last = (int)source->last_column - (TILE_UNIT - 1);
  const int x = REVERSES_X ? last - along : along;
#if IMAGE_KIND == 0
  if ((ALIGNED_RUNS && !CUTS_SQUARES) || (x >= 0 && x + (ALIGNED_RUNS ? 0 : TILE_UNIT) <= last)) {
    load_runs(samples, source, corner, x);
    return;
  }
#endif
  load_pixels(samples, source, corner, x, IMAGES);
}

// One row of the square as the output has it.
INLINE void stage_row(const resample_same_size_arguments* given, const tile* own, int place,
                      square_samples samples, int row, const epilogue_state* fused) {
  enum {
    ROW_VALUES = TILE_UNIT * OUTPUT_PIXEL,
    ONLY_MOVES = !MIXES_COLOURS && ROUNDS_TO_BYTES,
    PACKS_BYTES = output_bytes == 1 && !output_is_boolean && !ONLY_MOVES
  };
  const coordinate extent = given->output.view.extent;
  float values[OUTPUT_PLANES][ROW_VALUES];
  output_type results[OUTPUT_PLANES][ROW_VALUES];
#pragma unroll
  for (int column = 0; column < TILE_UNIT; ++column) {
    const int along = TRANSPOSES ? row : column;
    const frame_sample* from = samples[TRANSPOSES ? column : row][REVERSES_X ? TILE_UNIT - 1 - along : along];
    float pixel[3] = {sample_of(from[0]), sample_of(from[1]), sample_of(from[2])};
    to_features(pixel, &given->source.frame.factors, !ROUNDS_TO_BYTES);
#pragma unroll
    for (int feature = 0; feature < FEATURES; ++feature) {
      coordinate at = pixel_at(own, place);
      at.f = feature, at.y = min(at.y + row, extent.y - 1), at.x = min(at.x + column, extent.x - 1);
      const int plane = PACKED ? 0 : feature, each = PACKED ? column * FEATURES + feature : column;
      values[plane][each] = epilogue(fused, pixel[feature] * FIRST_PASS_SCALE, at);
      results[plane][each] =
          ONLY_MOVES ? from[REVERSED ? 2 - feature : feature] : result_of(values[plane][each]);
    }
  }
#pragma unroll
  for (int plane = 0; plane < OUTPUT_PLANES; ++plane) {
    local output_type* to =
        own->staged[plane] + staged_place(&given->output, own, place) + row * (int)given->output.pitch;
#pragma unroll
    for (int word = 0; word < OUTPUT_PIXEL * output_bytes; ++word) {
      ((local uint*)to)[word] = PACKS_BYTES ? nearest_bytes(values[plane] + 4 * word, (output_type)-1 < 0)
                                            : output_word(results[plane], word);
    }
  }
}

KERNEL void resample_same_size(resample_same_size_arguments given, const epilogue_state* fused,
                               IMAGE_PARAMETERS) {
  const tile own = own_tile(&given.output);
  square_samples samples[TILE_STEPS];
#pragma unroll
  for (int step = 0; step < TILE_STEPS; ++step)
    load_square(samples[step], &given.source.frame, pixel_at(&own, place_of(&own, step)), IMAGES);
#pragma unroll
  for (int each = 0; each < TILE_STEPS * TILE_UNIT; ++each)
    stage_row(&given, &own, place_of(&own, each / TILE_UNIT), samples[each / TILE_UNIT], each % TILE_UNIT,
              fused);
  write_tile(&given.output, &own);
}
