// Writes a tile from its stage to the output, in aligned chunks of 16 bytes.
//
// RAGGED  the output's rows do not all start and end with a sector
// SKEWED  with WORD_ROWS: in the output, a tile's rows do not all start with a word
// TILE_ADVANCE, TILE_LANES, TILE_STRIPS, WORD_ROWS  see tile.cl
#pragma once

#include "resample/tile.cl"

// The elements in a sector of 32 bytes.
enum { output_sector = 2 * output_chunk };

INLINE int width_of(const tile* own) { return TRANSPOSES ? own->length : own->lanes; }

// `position` is that of a chunk in the output.
INLINE void copy_chunk(global output_type* to, const local output_type* from, int position) {
  uint words[5];
  if (WORD_ROWS) {
    const uint byte = position * output_bytes;
#pragma unroll
    for (int each = 0; each < 4 + SKEWED; ++each) words[each] = ((const local uint*)from + byte / 4)[each];
#pragma unroll
    for (int each = 0; SKEWED && each < 4; ++each)
      words[each] = shifted_pair(words[each], words[each + 1], 8 * byte);
  }
  *(global uint4*)(to + position) =
      WORD_ROWS ? (uint4)(words[0], words[1], words[2], words[3]) : *(const local uint4*)(from + position);
}

// A tile's row has a head, which ends where a sector starts; then whole chunks; and a tail.
enum { HEAD, CHUNKS, TAIL };

// A store to a part of a sector waits for memory. So where tiles overlap, each sector is written by the tile
// in which it starts, and only the ends of the output's rows are heads and tails.
enum { overlaps = TILE_ADVANCE < TILE_WIDTH, own_length = TILE_ADVANCE * OUTPUT_PIXEL };

// A piece is a chunk, or one element of a head or tail.
INLINE void write_piece(global output_type* to, const local output_type* from, int length, int part,
                        int piece) {
  const int head = RAGGED ? (int)(-(uint)(size_t)to & 31) / output_bytes : 0;
  if (part == HEAD) {
    if (piece < min(head, length)) to[piece] = from[piece];
    return;
  }
  const int start = part == CHUNKS ? piece * output_chunk : (length - head) & -output_chunk;
  if (start < 0 || (overlaps && head + (start & -output_sector) >= own_length)) return;
  if (part == CHUNKS && head + start + output_chunk <= length) copy_chunk(to, from, head + start);
  if (part == TAIL && head + start + piece < length) to[head + start + piece] = from[head + start + piece];
}

// `part` is a constant.
INLINE void write_part(const tiled_output* output, const tile* own, int part) {
  const uint pieces = part == HEAD   ? output_sector
                      : part == TAIL ? output_chunk
                                     : (own_length + output_sector - 1) / output_sector * 2;
  const int rows = TRANSPOSES ? own->lanes : own->length;
#pragma unroll 1
  for (uint each = get_local_id(0); each < rows * pieces; each += TILE_LANES * TILE_STRIPS) {
    const int row = (int)(each / pieces);
#pragma unroll
    for (int plane = 0; plane < OUTPUT_PLANES; ++plane) {
      write_piece(output->elements + (own->begin[plane] + row * output->view.strides.stride.y),
                  own->staged[plane] + row * (int)output->pitch, width_of(own) * OUTPUT_PIXEL, part,
                  (int)(each % pieces));
    }
  }
}

// All items of the group call this together, after their last pixel.
INLINE void write_tile(const tiled_output* output, const tile* own) {
  if (DIRECT) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  write_part(output, own, CHUNKS);
  if (RAGGED && (!overlaps || own->corner.x == 0)) write_part(output, own, HEAD);
  if (RAGGED && (!overlaps || width_of(own) < TILE_WIDTH)) write_part(output, own, TAIL);
}
