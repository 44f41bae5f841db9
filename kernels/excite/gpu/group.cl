// Excite with one group for each image. All three stages sum the rows of a matrix: the pixels, and then each
// layer's weights times its inputs.
//
// RUN_LENGTH      the columns that an item takes: 8
// ROWS_AT_ONCE    the rows that it loads before it uses any
// PIXELS_AS_ROWS  an image's pixels are evenly spaced, and their runs of features are aligned words

#include "excite/gpu/group_arguments.h"
#include "excite/stages.cl"

enum { RUN_WORDS = RUN_LENGTH * input_bytes / 4 };

INLINE coordinate position_of(const excite_tensors* given, int pixel, int feature) {
  const index_t width = given->input_view.extent.x;
  return (coordinate){group_index(), feature, 0, 0, pixel / width, pixel % width};
}

INLINE void gather_pixel(uint* words, const excite_tensors* given, int pixel, int feature) {
  input_type run[RUN_LENGTH];
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane)
    run[lane] = given->input[input_offset(given->input_view, position_of(given, pixel, feature + lane))];
#pragma unroll
  for (int each = 0; each < RUN_WORDS; ++each) words[each] = input_word(run, each);
}

typedef struct {
  uint words[ROWS_AT_ONCE][RUN_WORDS];
} loaded_rows;

// Rows past the last are zeros. `is_layer` is a constant, and false for the pixels.
INLINE loaded_rows load_rows(const excite_group_arguments* given, excite_shares shares,
                             const global input_type* matrix, int first, int column, bool is_layer) {
  loaded_rows loaded = {{{0}}};
#pragma unroll
  for (int each = 0; each < ROWS_AT_ONCE; ++each) {
    const int row = first + each * (int)shares.bands;
    if (row < shares.rows && (is_layer || PIXELS_AS_ROWS)) {
      load_words(loaded.words[each], matrix + (row * shares.row_step + column), 4 * RUN_WORDS, 16);
    } else if (row < shares.rows) {
      gather_pixel(loaded.words[each], &given->tensors, row, column);
    }
  }
  return loaded;
}

// Leaves each band's sums in `parts`. Loads run one round ahead of their use.
INLINE void sum_in_bands(const excite_group_arguments* given, excite_shares shares,
                         const global input_type* matrix, const global float* biases, bool is_layer) {
  const int rows = (int)shares.rows, bands = (int)shares.bands;
  int band = (int)get_local_id(0);
  const int column = take_small_digit(&band, shares.runs) * RUN_LENGTH;
  loaded_rows next = load_rows(given, shares, matrix, band < bands ? band : rows, column, is_layer);
  float sums[RUN_LENGTH];
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane)
    sums[lane] = is_layer && band == 0 ? biases[column + lane] : 0;
  // The stage before has written `values`, and read `parts`.
  if (is_layer) barrier(CLK_LOCAL_MEM_FENCE);

  if (band < bands) {
#pragma unroll 1
    for (int first = band; first < rows; first += ROWS_AT_ONCE * bands) {
      const loaded_rows now = next;
      next = load_rows(given, shares, matrix, first + ROWS_AT_ONCE * bands, column, is_layer);
#pragma unroll
      for (int each = 0; each < ROWS_AT_ONCE; ++each) {
        const int row = first + each * bands;
        const float factor = !is_layer ? 1 : row < rows ? given->values[row] : 0;
#pragma unroll
        for (int lane = 0; lane < RUN_LENGTH; ++lane)
          sums[lane] += factor * input_to_float(input_element(now.words[each], lane));
      }
    }
    local float4* part = given->parts + 2 * get_local_id(0);
    part[0] = (float4)(sums[0], sums[1], sums[2], sums[3]);
    part[1] = (float4)(sums[4], sums[5], sums[6], sums[7]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE float sum_of_bands(const excite_group_arguments* given, excite_shares shares, int number) {
  const local float* column = (const local float*)given->parts + number;
  float sum = 0;
#pragma unroll 8
  for (int band = 0; band < shares.bands; ++band) sum += column[band * (int)shares.runs.divisor * RUN_LENGTH];
  return sum;
}

INLINE void store_pixel(const excite_group_arguments* given, coordinate image, int pixel, int feature,
                        const float* run) {
  const excite_tensors* tensors = &given->tensors;
  if (PIXELS_AS_ROWS) {
    const index_t first = output_offset(tensors->output_view, image) + pixel * given->output_step + feature;
    output_store_floats(tensors->output + first, run, RUN_LENGTH, RUN_LENGTH);
    return;
  }
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane) {
    const coordinate at = position_of(tensors, pixel, feature + lane);
    tensors->output[output_offset(tensors->output_view, at)] = output_from_float(run[lane]);
  }
}

// An item takes the same pixels as for the mean, so many are still in its cache.
INLINE void scale_pixels(const excite_group_arguments* given, coordinate image) {
  const excite_shares shares = given->pixels;
  const global input_type* matrix = given->tensors.input + input_offset(given->tensors.input_view, image);
  int band = (int)get_local_id(0);
  const int column = take_small_digit(&band, shares.runs) * RUN_LENGTH, bands = (int)shares.bands;
  float gates[RUN_LENGTH];
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane) gates[lane] = given->values[column + lane];
#pragma unroll 1
  for (int first = band; band < bands && first < shares.rows; first += ROWS_AT_ONCE * bands) {
    const loaded_rows now = load_rows(given, shares, matrix, first, column, false);
#pragma unroll
    for (int each = 0; each < ROWS_AT_ONCE; ++each) {
      float run[RUN_LENGTH];
#pragma unroll
      for (int lane = 0; lane < RUN_LENGTH; ++lane)
        run[lane] = input_to_float(input_element(now.words[each], lane)) * gates[lane];
      if (first + each * bands < shares.rows) store_pixel(given, image, first + each * bands, column, run);
    }
  }
}

KERNEL void excite_group(excite_group_arguments given, const epilogue_state* fused) {
  const excite_tensors* tensors = &given.tensors;
  const excite_layer first = tensors->first, second = tensors->second;
  const int item = (int)get_local_id(0), items = (int)get_local_size(0);
  const coordinate image = {group_index(), 0, 0, 0, 0, 0};

  sum_in_bands(&given, given.pixels, tensors->input + input_offset(tensors->input_view, image), first.biases,
               false);
#pragma unroll 1
  for (int each = item; each < first.inputs; each += items)
    given.values[each] = mean_of(tensors, sum_of_bands(&given, given.pixels, each));
  sum_in_bands(&given, given.first, first.weights, first.biases, true);
#pragma unroll 1
  for (int each = item; each < first.outputs; each += items)
    given.values[each] = hidden_of(tensors, sum_of_bands(&given, given.first, each));
  sum_in_bands(&given, given.second, second.weights, second.biases, true);
#pragma unroll 1
  for (int each = item; each < second.outputs; each += items) {
    const float gate = gate_of(fused, image.b, each, sum_of_bands(&given, given.second, each));
    given.values[each] = as_stored(gate);
    if (!tensors->scales_input) store_gate(tensors, image.b, each, gate);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (tensors->scales_input) scale_pixels(&given, image);
}
