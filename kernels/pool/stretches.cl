// Moves an unbroken stretch of a tensor between global memory and a group's stage, in aligned 16-byte chunks
// wherever it starts and ends. An element's place in the stage and its offset in the buffer are equal modulo
// the chunk.

enum { input_chunk = 16 / input_bytes, output_chunk = 16 / output_bytes };

// Returns where the stretch starts in the stage. The buffer ends at `size`. All items call this together.
INLINE const local input_type* stage_input(local uint4* stage, const global input_type* input, index_t size,
                                           index_t begin, int length) {
  const int item = (int)get_local_id(0), items = (int)get_local_size(0),
            lead = (int)begin & (input_chunk - 1);
  const global input_type* from = input + (begin - lead);
  const int room = (int)min(size - (begin - lead), (index_t)INT_MAX);
  const int chunks = min(lead + length + input_chunk - 1, room) / (uint)input_chunk;
#pragma unroll 1
  for (int chunk = item; chunk < chunks; chunk += items) {
    start_streaming_copy(stage + chunk, (const global uint4*)from + chunk);
  }
  // Only the buffer's last chunk can be incomplete.
  const int loose = chunks * input_chunk + item;
  if (loose < lead + length) ((local input_type*)stage)[loose] = from[loose];
  await_copies();
  barrier(CLK_LOCAL_MEM_FENCE);
  return (const local input_type*)stage + lead;
}

// Where the stretch from `begin` on must be put for `write_output`.
INLINE local output_type* staged_output(local uint4* stage, index_t begin) {
  return (local output_type*)stage + ((int)begin & (output_chunk - 1));
}

// Writes all but the first `skipped` elements. All items call this together; there are at least 32.
INLINE void write_output(global output_type* output, const local uint4* stage, index_t begin, int skipped,
                         int length) {
  const int item = (int)get_local_id(0), items = (int)get_local_size(0),
            lead = (int)begin & (output_chunk - 1);
  global output_type* to = output + (begin - lead);
  const uint start = lead + skipped, end = lead + length;
  const int first = (start + output_chunk - 1) / output_chunk, past = end / output_chunk;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (int chunk = first + item; chunk < past; chunk += items) ((global uint4*)to)[chunk] = stage[chunk];
  if (item >= 2 * output_chunk) return;
  // The chunks at both ends are shared with other groups.
  const int loose = ((item < output_chunk ? first : max(first, past)) - 1) * output_chunk + item;
  if (loose >= (int)start && loose < (int)end) to[loose] = ((const local output_type*)stage)[loose];
}
