// How the items of a group share a tile of pixels by features. They form teams of 32, and each item keeps the
// sums of its cell in registers.
//
// PIXEL_TEAMS, FEATURE_TEAMS  the teams along the two sides of a tile
// CELL_PIXELS, CELL_FEATURES  the two sides of a cell. Its features come in runs of RUN_LENGTH adjacent ones.
// MATRIX                      which inner product to use
#pragma once

#include "convolution/runs.cl"

#if MATRIX
#include "convolution/gpu/multiply_matrix.cl"
#else
#include "convolution/gpu/multiply_portable.cl"
#endif

#define GROUP_SIZE (32 * PIXEL_TEAMS * FEATURE_TEAMS)
#define TILE_PIXELS (4 * CELL_PIXELS * PIXEL_TEAMS)
#define TILE_FEATURES (8 * CELL_FEATURES * FEATURE_TEAMS)
// The 16-byte vectors of weights that a tile needs for one slice of the sum, which is four chunks long.
#define SLICE_WEIGHTS (4 * TILE_FEATURES)

// An item's place in its group: its team's first pixel and feature, and its lane in the team.
typedef struct {
  uint item, lane, pixel, feature;
} seat;

// Call it once, and pass the result on. NVIDIA's compiler may not unroll a loop that asks for the local id,
// and the loop's arrays then end up in memory.
INLINE seat take_seat(void) {
  const uint item = get_local_id(0), team = item / 32;
  return (seat){item, item % 32, team % PIXEL_TEAMS * (4 * CELL_PIXELS),
                team / PIXEL_TEAMS * (8 * CELL_FEATURES)};
}

// Which of the tile's features an item's sums[pixel][number] belong to.
INLINE uint feature_owned(seat me, int number) {
  return me.feature + (number / RUN_LENGTH * 8 + me.lane / 4) * RUN_LENGTH + number % RUN_LENGTH;
}

// Where among a slice's weights an item finds its first vector for a chunk. The others follow 32 apart.
INLINE uint first_weight(seat me, uint chunk_number) {
  return 4 * me.feature + weight_slot(me.lane, chunk_number);
}

// `starts` has an entry for each feature of the tile. If they are not `wanted`, the sums start from 0.
INLINE void start_sums(seat me, sum_type sums[CELL_PIXELS][CELL_FEATURES], const global sum_type* starts,
                       bool wanted) {
#pragma unroll
  for (int feature = 0; feature < CELL_FEATURES; ++feature) {
    const sum_type start = wanted ? starts[feature_owned(me, feature)] : 0;
#pragma unroll
    for (int pixel = 0; pixel < CELL_PIXELS; ++pixel) sums[pixel][feature] = start;
  }
}

// Finishes and stores an item's cell. Pixel i goes to places[i], if exists[i]. Each place has the
// tile's first feature, and `room` features exist from there on.
//
// A pixel that does not exist is finished as if it were the output's first. So there is no branch and no
// store between the pixels, and all the epilogue's reads, such as those of a residual, can be under way
// together.
INLINE void store_cell(seat me, global output_type* output, const view* output_view,
                       const epilogue_state* fused, const sum_type sums[CELL_PIXELS][CELL_FEATURES],
                       const coordinate places[CELL_PIXELS], const bool exists[CELL_PIXELS], index_t room) {
#pragma unroll
  for (int first = 0; first < CELL_FEATURES; first += RUN_LENGTH) {
    const index_t feature = feature_owned(me, first);
    if (feature >= room) return;
    output_type results[CELL_PIXELS][RUN_LENGTH];
#pragma unroll
    for (int i = 0; i < CELL_PIXELS; ++i) {
      const coordinate at = exists[i] ? places[i] : broadcast(places[i], 1 << RUN_AXIS);
      finish_run(results[i], fused, &sums[i][first], advanced(at, RUN_AXIS, feature), room - feature);
    }
#pragma unroll
    for (int i = 0; i < CELL_PIXELS; ++i) {
      if (exists[i])
        store_run(output, output_view, results[i], advanced(places[i], RUN_AXIS, feature), room - feature);
    }
  }
}
