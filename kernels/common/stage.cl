// Moves a stretch of adjacent elements between a tensor and a group's stage in local memory.
//
// Data moves in aligned chunks of 16 bytes, wherever the stretch starts and ends. An element therefore has
// the same place within its chunk on both sides: a stretch of floats that begins at offset 6 begins at place
// 2 of the stage.
//
// PTX  as in vendor/nvidia.cl, for the set `maxima`
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "vendor/nvidia.cl"

// The elements in a chunk.
enum { input_chunk = 16 / input_bytes, output_chunk = 16 / output_bytes };

// The values of `held_chunks` below.
enum { STREAMED = 0, MOST_HELD_CHUNKS = 8 };

// Copies the `length` elements from input[begin] on, and returns where the first now lies. `input` is aligned
// to a chunk, and nothing from input[size] on is read. All items of the group call this together.
//
// `held_chunks` is a constant. STREAMED takes a stretch of any length. Any other value promises that the
// stretch has at most so many chunks for each item. An item then starts all its loads before its first store,
// so that they overlap on every device.
INLINE const local input_type* stage_input(local uint4* stage, const global input_type* input, index_t size,
                                           index_t begin, int length, int held_chunks) {
  const int item = (int)get_local_id(0), items = (int)get_local_size(0),
            lead = (int)begin & (input_chunk - 1);
  const global input_type* from = input + (begin - lead);
  const int room = (int)min(size - (begin - lead), (index_t)INT_MAX);
  const int chunks = min(lead + length + input_chunk - 1, room) / (uint)input_chunk;
  if (held_chunks == STREAMED) {
#pragma unroll 1
    for (int chunk = item; chunk < chunks; chunk += items)
      start_streaming_copy(stage + chunk, (const global uint4*)from + chunk);
  } else {
    uint4 held[MOST_HELD_CHUNKS];
#pragma unroll
    for (int each = 0; each < held_chunks; ++each) {
      if (item + each * items < chunks) held[each] = ((const global uint4*)from)[item + each * items];
    }
#pragma unroll
    for (int each = 0; each < held_chunks; ++each) {
      if (item + each * items < chunks) stage[item + each * items] = held[each];
    }
  }
  // If `size` cuts the last chunk short, its elements come one by one.
  const int loose = chunks * input_chunk + item;
  if (loose < lead + length) ((local input_type*)stage)[loose] = from[loose];
  if (held_chunks == STREAMED) await_copies();
  barrier(CLK_LOCAL_MEM_FENCE);
  return (const local input_type*)stage + lead;
}

// Where in the stage to put output[begin] and the elements after it, for `write_stretches`.
INLINE local output_type* staged_output(local uint4* stage, index_t begin) {
  return (local output_type*)stage + ((int)begin & (output_chunk - 1));
}

// `count` stretches of `length` elements. The first begins at output[begin]. They lie `stride` apart in the
// output, and `pitch` apart in the stage; the two are equal modulo a chunk. `chunks` is at least the number
// of whole chunks in a stretch, and matters only if there are several.
typedef struct {
  index_t begin, length, count, stride, pitch;
  divider chunks;
} stretches;

// Writes the stretches, of which the first starts at `staged`. All items of the group call this together.
// `is_single` is a constant, which promises that there is only one.
INLINE void write_stretches(global output_type* output, const local output_type* staged, stretches own,
                            bool is_single) {
  const int item = (int)get_local_id(0), items = (int)get_local_size(0), length = (int)own.length;
  const int whole = length / (uint)output_chunk;
  const int all = is_single
                      ? whole
                      : (int)((own.count - 1) * own.chunks.divisor + min((index_t)whole, own.chunks.divisor));
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (int each = item; each < all; each += items) {
    int row = is_single ? 0 : each;
    const int chunk = is_single ? each : take_small_digit(&row, own.chunks);
    const index_t begin = own.begin + row * own.stride;
    const int position = (-(int)begin & (output_chunk - 1)) + chunk * output_chunk;
    if (position + output_chunk > length) continue;
    *(global uint4*)(output + (begin + position)) =
        *(const local uint4*)(staged + (row * (int)own.pitch + position));
  }
  // Other groups write the rest of the chunks at both ends, so those go element by element.
#pragma unroll 1
  for (uint each = item; each < (uint)own.count * 2 * output_chunk; each += items) {
    const int row = is_single ? 0 : each / (2 * output_chunk), lane = each % output_chunk;
    const index_t begin = own.begin + row * own.stride;
    const int head = min(-(int)begin & (output_chunk - 1), length),
              tail = head + ((length - head) & -output_chunk);
    const bool is_head = each % (2 * output_chunk) < output_chunk;
    const int position = is_head ? lane : tail + lane;
    if (position < (is_head ? head : length))
      output[begin + position] = staged[row * (int)own.pitch + position];
  }
}
