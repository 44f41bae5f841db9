// Convolution and deconvolution on a CPU: a matrix product with no barriers and no local memory.
//
// An item owns PANEL_PIXELS pixels and up to PANEL_TILES tiles of 16 features. It gathers a stretch of their
// rows into a panel that stays in the first-level cache, then sweeps the weights of SWEEP_TILES tiles over
// it, six pixels at a time. That makes twelve registers of sums: enough to hide the latency of a
// multiply-add.

#define STEP_LENGTH 8
#define STEP_PIECES (STEP_LENGTH / PIECE_LENGTH)
#define PANEL_STEPS 16
#define SWEEP_PIXELS 6

#if INTEGER_SUMS
typedef int16 tile_sums;
#else
typedef float16 tile_sums;
#endif

typedef operand_type panel_row[PANEL_STEPS * STEP_LENGTH];

// `count` is a constant. The weights of successive tiles are `pitch` apart.
INLINE void sweep(tile_sums totals[][PANEL_PIXELS], int count, const panel_row panel[PANEL_PIXELS],
                  int pixels, const global tile_sums* weights, index_t pitch, int length) {
  for (int first = 0; first < pixels; first += SWEEP_PIXELS) {
    tile_sums sums[SWEEP_TILES * SWEEP_PIXELS];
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

// The digits of an item's number, lowest first. Items that follow one another then share their weights.
typedef struct {
  divider panels, phases, feature_blocks;
} panel_grid;

KERNEL void convolve_panels(const global input_type* restrict input, view input_view,
                            global output_type* restrict output, view output_view,
                            const global tile_sums* restrict weights, const global tile_sums* restrict starts,
                            const global piece* restrict pieces, const global phase* restrict phases,
                            product_sizes sizes, pixel_grid grid, panel_grid items, index_t groups,
                            index_t block_tiles, const epilogue_state* fused) {
  index_t group = item_index();
  const index_t first_pixel = take_digit(&group, items.panels) * PANEL_PIXELS;
  const index_t phase_number = take_digit(&group, items.phases);
  const index_t first_tile = take_digit(&group, items.feature_blocks) * block_tiles;
  const index_t group_tiles = (sizes.group_outputs + 15) / 16;
  const int tiles = min(block_tiles, group_tiles - first_tile);
  const int pixels = min((index_t)PANEL_PIXELS,
                         (sizes.pixels - first_pixel + SWEEP_PIXELS - 1) / SWEEP_PIXELS * SWEEP_PIXELS);
  const phase own = phases[phase_number];
  weights += ((group * group_tiles + first_tile) * sizes.steps + own.first_step) * STEP_LENGTH;
  starts += (phase_number * groups + group) * group_tiles + first_tile;
  pieces += (group * sizes.steps + own.first_step) * STEP_PIECES;

  row rows[PANEL_PIXELS];
  tile_sums totals[PANEL_TILES][PANEL_PIXELS];
  for (int pixel = 0; pixel < pixels; ++pixel) {
    rows[pixel] = row_of(first_pixel + pixel, &grid, &sizes, &own, &input_view, &output_view);
    for (int tile = 0; tile < tiles; ++tile) totals[tile][pixel] = starts[tile];
  }

  panel_row panel[PANEL_PIXELS];
  for (int first = 0; first < own.steps; first += PANEL_STEPS) {
    const int steps = min(PANEL_STEPS, own.steps - first);
    for (int pixel = 0; pixel < pixels; ++pixel) {
      for (int part = 0; part < steps * STEP_PIECES; ++part) {
        read_piece(input, &input_view, rows[pixel], pieces[first * STEP_PIECES + part], sizes.zero_point,
                   &panel[pixel][part * PIECE_LENGTH]);
      }
    }
    const global tile_sums* stretch = weights + first * STEP_LENGTH;
    const index_t pitch = sizes.steps * STEP_LENGTH;
    int tile = 0;
    for (; tile + SWEEP_TILES <= tiles; tile += SWEEP_TILES)
      sweep(&totals[tile], SWEEP_TILES, panel, pixels, stretch + tile * pitch, pitch, steps * STEP_LENGTH);
    for (; SWEEP_TILES > 1 && tile < tiles; ++tile)
      sweep(&totals[tile], 1, panel, pixels, stretch + tile * pitch, pitch, steps * STEP_LENGTH);
  }

  for (int pixel = 0; pixel < pixels; ++pixel) {
    coordinate at;
    if (!find_output(first_pixel + pixel, &grid, &sizes, &own, &output_view, &at)) continue;
    for (int done = 0; done < 16 * tiles; done += RUN_LENGTH) {
      const index_t feature = 16 * first_tile + done;
      if (feature >= sizes.group_outputs) break;
      at.f = group * sizes.group_outputs + feature;
      const sum_type* sums = (const sum_type*)&totals[done / 16][pixel] + done % 16;
      finish_and_store_run(output, &output_view, fused, sums, at, sizes.group_outputs - feature);
    }
  }
}
