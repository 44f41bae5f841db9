// Excite with one group for each image. All three stages sum the rows of a matrix: the pixels, and then each
// layer's weights times its inputs. An item takes one run of columns, in every so many rows.
//
// RUN_LENGTH    the columns in a run
// ROWS_AT_ONCE  the rows that an item loads before it uses any
// ALIGNED_RUNS  the input's runs of features are aligned words

#include "excite/gpu/group_arguments.h"
#include "excite/stages.cl"

enum { RUN_WORDS = RUN_LENGTH * input_bytes / 4 };

// An item's place among `bands` bands of rows. Those past the last band have no work.
typedef struct {
  int column, band, bands, columns;
} share;

INLINE share share_of(int rows, int columns) {
  const int item = (int)get_local_id(0), runs = columns / RUN_LENGTH;
  return (share){item % runs * RUN_LENGTH, item / runs, min((int)get_local_size(0) / runs, rows), columns};
}

INLINE void load_pixel(uint* words, const excite_group_arguments* given, int pixel, int feature) {
  const int x = take_small_digit(&pixel, given->width);
  const coordinate at = {group_index(), feature, 0, 0, pixel, x};
  const excite_tensors* tensors = &given->tensors;
  if (ALIGNED_RUNS) {
    load_words(words, tensors->input + input_offset(tensors->input_view, at), 4 * RUN_WORDS, 16);
    return;
  }
  input_type run[RUN_LENGTH];
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane)
    run[lane] = tensors->input[input_offset(tensors->input_view, advanced(at, AXIS_F, lane))];
#pragma unroll
  for (int each = 0; each < RUN_WORDS; ++each) words[each] = input_word(run, each);
}

// Leaves each band's sums in `parts`, and returns the number of bands. Without a layer it sums the pixels.
INLINE int sum_in_bands(const excite_group_arguments* given, const excite_layer* layer, bool has_layer) {
  const coordinate extent = given->tensors.input_view.extent;
  const int rows = (int)(has_layer ? layer->inputs : extent.y * extent.x);
  const share own = share_of(rows, (int)(has_layer ? layer->pitch : extent.f));
  float sums[RUN_LENGTH];
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane)
    sums[lane] = has_layer && own.band == 0 ? layer->biases[own.column + lane] : 0;
  // The stage before has written `values`, and read `parts`.
  if (has_layer) barrier(CLK_LOCAL_MEM_FENCE);

  for (int first = own.band; own.band < own.bands && first < rows; first += ROWS_AT_ONCE * own.bands) {
    uint words[ROWS_AT_ONCE][RUN_WORDS];
#pragma unroll
    for (int each = 0; each < ROWS_AT_ONCE; ++each) {
      const int row = min(first + each * own.bands, rows - 1);
      if (has_layer) {
        load_words(words[each], layer->weights + (row * layer->pitch + own.column), 4 * RUN_WORDS, 16);
      } else {
        load_pixel(words[each], given, row, own.column);
      }
    }
#pragma unroll
    for (int each = 0; each < ROWS_AT_ONCE; ++each) {
      const int row = first + each * own.bands;
      const float factor = has_layer ? given->values[min(row, rows - 1)] : 1;
#pragma unroll
      for (int lane = 0; lane < RUN_LENGTH; ++lane) {
        const float sum = sums[lane] + factor * input_to_float(input_element(words[each], lane));
        sums[lane] = row < rows ? sum : sums[lane];
      }
    }
  }
#pragma unroll
  for (int lane = 0; lane < RUN_LENGTH; ++lane)
    given->parts[get_local_id(0) * RUN_LENGTH + lane] = sums[lane];
  barrier(CLK_LOCAL_MEM_FENCE);
  return own.bands;
}

INLINE float sum_of_bands(const local float* column, int bands, int columns) {
  float sum = 0;
#pragma unroll 8
  for (int band = 0; band < bands; ++band) sum += column[band * columns];
  return sum;
}

KERNEL void excite_group(excite_group_arguments given, const epilogue_state* fused) {
  const excite_tensors* tensors = &given.tensors;
  const excite_layer first = tensors->first, second = tensors->second;
  const int item = (int)get_local_id(0), items = (int)get_local_size(0);

  int bands = sum_in_bands(&given, &first, false);
  for (int each = item; each < first.inputs; each += items)
    given.values[each] = mean_of(tensors, sum_of_bands(given.parts + each, bands, (int)first.inputs));
  bands = sum_in_bands(&given, &first, true);
  for (int each = item; each < first.outputs; each += items)
    given.values[each] = hidden_of(tensors, sum_of_bands(given.parts + each, bands, (int)first.pitch));
  bands = sum_in_bands(&given, &second, true);
  for (int each = item; each < second.outputs; each += items)
    store_result(tensors, fused, group_index(), each,
                 sum_of_bands(given.parts + each, bands, (int)second.pitch));
}
