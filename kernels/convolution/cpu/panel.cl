// Convolution and deconvolution on a CPU: a matrix product with no barriers and no local memory.
//
// A strip is 16 output features, whose sums form one vector. An item makes a tile of several pixels by
// several strips. It gathers a stretch of its pixels' rows into a panel, which stays in the first cache. It
// then sweeps the weights over the panel, for six pixels and SWEEP_STRIPS strips at a time. That keeps twelve
// registers of sums busy, which is enough to hide the latency of a multiply-add.
//
// TILE_PIXELS   the pixels of a tile
// TILE_STRIPS   the most strips that a tile can have
// SWEEP_STRIPS  2 if a strip fits in one register, and 1 if it takes two

#include "convolution/cpu/panel_arguments.h"
#include "convolution/pieces.cl"

#define STRIP_FEATURES 16
#define STEP_LENGTH 8
#define STEP_PIECES (STEP_LENGTH / PIECE_LENGTH)
#define PANEL_STEPS 16
#define SWEEP_PIXELS 6

#if INTEGER_SUMS
typedef int16 strip_sums;
#else
typedef float16 strip_sums;
#endif

typedef operand_type panel_row[PANEL_STEPS * STEP_LENGTH];

// Adds `length` operands of each row to the totals of `count` strips, a constant. The weights of successive
// strips are `pitch` apart.
INLINE void sweep(strip_sums totals[][TILE_PIXELS], int count, const panel_row panel[TILE_PIXELS], int pixels,
                  const global strip_sums* weights, index_t pitch, int length) {
  for (int first = 0; first < pixels; first += SWEEP_PIXELS) {
    strip_sums sums[SWEEP_STRIPS * SWEEP_PIXELS];
#pragma unroll
    for (int i = 0; i < count * SWEEP_PIXELS; ++i) sums[i] = totals[i % count][first + i / count];
    for (int k = 0; k < length; ++k) {
#pragma unroll
      for (int i = 0; i < count * SWEEP_PIXELS; ++i)
        sums[i] += panel[first + i / count][k] * weights[i % count * pitch + k];
    }
#pragma unroll
    for (int i = 0; i < count * SWEEP_PIXELS; ++i) totals[i % count][first + i / count] = sums[i];
  }
}

KERNEL void convolution_panel(convolution_panel_arguments given, const epilogue_state* fused, index_t task) {
  const view input_view = given.input_view, output_view = given.output_view;
  const convolution_product product = given.product;
  index_t group = task;
  const index_t first_pixel = take_digit(&group, given.tiles.pixel_tiles) * TILE_PIXELS;
  const index_t phase_number = take_digit(&group, given.tiles.phases);
  const index_t first_strip = take_digit(&group, given.tiles.feature_tiles) * given.tile_strips;
  const index_t group_strips = (product.group_outputs + STRIP_FEATURES - 1) / STRIP_FEATURES;
  const int strips = min(given.tile_strips, group_strips - first_strip);
  const int pixels = min((index_t)TILE_PIXELS,
                         (product.pixels - first_pixel + SWEEP_PIXELS - 1) / SWEEP_PIXELS * SWEEP_PIXELS);
  const convolution_phase phase = given.phases[phase_number];
  const global strip_sums* weights =
      (const global strip_sums*)given.weights +
      ((group * group_strips + first_strip) * product.steps + phase.first_step) * STEP_LENGTH;
  const global strip_sums* starts = (const global strip_sums*)given.starts +
                                    ((phase_number * given.groups + group) * group_strips + first_strip);
  const global piece* pieces = given.pieces + (group * product.steps + phase.first_step) * STEP_PIECES;

  row rows[TILE_PIXELS];
  strip_sums totals[TILE_STRIPS][TILE_PIXELS];
  for (int pixel = 0; pixel < pixels; ++pixel) {
    rows[pixel] = row_of(first_pixel + pixel, &product, &phase, &input_view, &output_view);
    for (int strip = 0; strip < strips; ++strip) totals[strip][pixel] = starts[strip];
  }

  panel_row panel[TILE_PIXELS];
  for (int first = 0; first < phase.steps; first += PANEL_STEPS) {
    const int steps = min(PANEL_STEPS, phase.steps - first);
    for (int pixel = 0; pixel < pixels; ++pixel) {
      for (int part = 0; part < steps * STEP_PIECES; ++part) {
        read_piece(given.input, &input_view, rows[pixel], pieces[first * STEP_PIECES + part],
                   product.zero_point, &panel[pixel][part * PIECE_LENGTH]);
      }
    }
    const global strip_sums* stretch = weights + first * STEP_LENGTH;
    const index_t pitch = product.steps * STEP_LENGTH;
    int strip = 0;
    for (; strip + SWEEP_STRIPS <= strips; strip += SWEEP_STRIPS)
      sweep(&totals[strip], SWEEP_STRIPS, panel, pixels, stretch + strip * pitch, pitch, steps * STEP_LENGTH);
    for (; SWEEP_STRIPS > 1 && strip < strips; ++strip)
      sweep(&totals[strip], 1, panel, pixels, stretch + strip * pitch, pitch, steps * STEP_LENGTH);
  }

  for (int pixel = 0; pixel < pixels; ++pixel) {
    coordinate at;
    if (!find_output(first_pixel + pixel, &product, &phase, &output_view, &at)) continue;
    for (int done = 0; done < STRIP_FEATURES * strips; done += RUN_LENGTH) {
      const index_t feature = STRIP_FEATURES * first_strip + done;
      if (feature >= product.group_outputs) break;
      at.f = group * product.group_outputs + feature;
      const sum_type* sums = (const sum_type*)&totals[done / STRIP_FEATURES][pixel] + done % STRIP_FEATURES;
      finish_and_store_run(given.output, &output_view, fused, sums, at, product.group_outputs - feature);
    }
  }
}
