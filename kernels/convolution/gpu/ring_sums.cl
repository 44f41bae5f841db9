// What the multiplying squads of squads.cl do. An item's cell is two pixels of its squad's `block`.
//
// WHOLE_TILES  no tile passes the last feature of its group
#pragma once

#include "convolution/gpu/ring.cl"
#include "convolution/gpu/shares.cl"

#define CELL_FEATURES (TILE_FEATURES / 4)
#define CELL_RUNS (CELL_FEATURES / RUN_LENGTH)
#define BATCH_RUNS (CELL_RUNS % 4 == 0 ? 4 : CELL_RUNS % 3 == 0 ? 3 : CELL_RUNS)

typedef sum_type cell[2][CELL_FEATURES];

typedef struct __attribute__((aligned(16))) {
  sum_type at[4];
} four_sums;

// The weights are laid out so that an item's columns are runs of adjacent features.
INLINE uint feature_owned(uint item, int number) {
  return (number / RUN_LENGTH * 4 + item % 4) * RUN_LENGTH + number % RUN_LENGTH;
}

INLINE void pin_sums(cell sums) {
#pragma unroll
  for (int each = 0; each < 2 * CELL_FEATURES; ++each) pin_sum(&sums[each % 2][each / 2]);
}

INLINE void start_sums(cell sums, const share* work, uint item) {
#pragma unroll
  for (int first = 0; first < CELL_FEATURES; first += 4) {
    four_sums starts = {{0}};
    if (work->part == 0) starts = *(const global four_sums*)&work->starts[feature_owned(item, first)];
#pragma unroll
    for (int each = 0; each < 8; ++each) sums[each / 4][first + each % 4] = starts.at[each % 4];
  }
  pin_sums(sums);
}

INLINE void start_multiplying(cell sums, const local stage* ready, uint item, uint block) {
  open_products();
  START_PRODUCT(INPUT_TYPE, TILE_FEATURES, item, sums, ready->rows + block * BLOCK_LINES * LINE_CHUNKS,
                ready->weights);
  close_products();
}

// Finishes BATCH_RUNS runs of both pixels, from the run `first` on, and then stores them. A run that does not
// exist is finished as if it were the tile's first. So there is no branch between the epilogue's reads, such
// as those of a residual, and they can be under way together.
INLINE void store_batch(cell sums, const tiled_product* given, const epilogue_state* fused, index_t room,
                        const coordinate places[2], uint item, int first) {
  output_type results[2 * BATCH_RUNS][RUN_LENGTH];
#pragma unroll
  for (int each = 0; each < 2 * BATCH_RUNS; ++each) {
    const int number = (first + each / 2) * RUN_LENGTH;
    const index_t owned = feature_owned(item, number), feature = WHOLE_TILES || owned < room ? owned : 0;
    finish_run(results[each], fused, &sums[each % 2][number], advanced(places[each % 2], AXIS_F, feature),
               room - feature);
  }
#pragma unroll
  for (int each = 0; each < 2 * BATCH_RUNS; ++each) {
    const index_t feature = feature_owned(item, (first + each / 2) * RUN_LENGTH);
    if (WHOLE_TILES || feature < room)
      store_run(given->output, &given->output_view, results[each],
                advanced(places[each % 2], AXIS_F, feature), room - feature);
  }
}

INLINE void store_sums(cell sums, const tiled_product* given, const epilogue_state* fused, const share* work,
                       uint item, uint block) {
  const uint pixel = block * BLOCK_LINES + first_row_in_block(item);
  const coordinate places[2] = {place_in_share(given, work, pixel), place_in_share(given, work, pixel + 8)};
  pin_sums(sums);
#pragma unroll
  for (int first = 0; first < CELL_RUNS; first += BATCH_RUNS)
    store_batch(sums, given, fused, work->room, places, item, first);
}
